// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/cuda_error.h>

#include <memory>

namespace gr {

namespace cuda {
class stream;
template <class Stock>
class device_block;
} // namespace cuda

/*!
 * \brief A mix-in that gives a block a CUDA stream.
 *
 * See cuda_block_helper.h for its use, and block.h for bases that need no helper.
 */
class CUDA_API cuda_block
{
public:
    cuda_block(const cuda_block&) = delete;
    cuda_block& operator=(const cuda_block&) = delete;

protected:
    //! d_stream takes turns with CUDA's default stream, as one from cudaStreamCreate().
    cuda_block();
    virtual ~cuda_block();

    //! Waits on the host for the work queued on d_stream.
    void synchronize_stream();

    //! Not the block's to destroy. It may be replaced by one that is.
    cudaStream_t d_stream;

    //! For the block's own use, say with cudaOccupancyMaxPotentialBlockSize().
    int d_min_grid_size = 0;
    int d_block_size = 0;

private:
    template <class Stock>
    friend class cuda::device_block;

    struct independent_stream {
    };
    explicit cuda_block(independent_stream tag);

    std::unique_ptr<cuda::stream> d_own_stream;
};

} // namespace gr
