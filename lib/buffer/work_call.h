// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/types.h>

#include <cuda_runtime_api.h>

namespace gr::cuda {

class block_thread;
class fused_block;

//! All that one call of a block is told. Its pointers are on the device.
class work_call
{
public:
    //! For a block's base class, within its general_work().
    work_call(cudaStream_t stream,
              int room,
              int available,
              const gr_vector_const_void_star& inputs,
              const gr_vector_void_star& outputs);

    const int room;      //!< in items, on every output. For a sink, the items to take.
    const int available; //!< in items, on every input. Only a general_block is told.
    const gr_vector_const_void_star& inputs;
    const gr_vector_void_star& outputs;
    const uint64_t first_output; //!< its number in the stream, since start() or unlock()
    cudaStream_t stream;         //!< behind all of the block's earlier calls

    template <class T>
    const T* in(size_t port = 0) const
    {
        return static_cast<const T*>(inputs[port]);
    }

    template <class T>
    T* out(size_t port = 0) const
    {
        return static_cast<T*>(outputs[port]);
    }

    /*!
     * In place of `stream`, for a call that moves \p bytes and reads nothing that an
     * earlier call wrote. A large call then starts while the one before it drains.
     */
    cudaStream_t overlapping_stream(size_t bytes) const;

    //! Null unless the block is fused. Then it must give its work to this, as its ports
    //! may have no samples.
    fused_block* fusion() const;

    /*!
     * As they do behind a `head`. GNU Radio would go on calling a block until its output
     * is full, which for long sums takes hours, so such a block ends by itself.
     */
    bool have_all_sinks_ended() const;

    //! For the report: a feedback loop's \p joins, of which it took some \p unchecked.
    void count_joins(unsigned joins, unsigned unchecked) const;

private:
    block_thread* d_thread; //!< null if a program has called work() by itself
};

//! For a setter, before it frees what calls on an overlapping_stream() read.
void finish_overlapping_calls();

} // namespace gr::cuda
