// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/position.h"
#include "runtime/stream.h"

#include <array>

namespace gr::cuda {

/*!
 * Lets a block's call start while the one before it drains, which on one stream leaves
 * the GPU idle for some microseconds. The block's own stream keeps the waits. The kernels
 * take turns on two more, and each of those then waits for the other, so events stay in
 * order.
 */
class side_streams
{
public:
    //! A stream that is behind \p own, though not behind the last call.
    cudaStream_t fork(cudaStream_t own);

    //! Ends a call. Returns a stream that is behind all the calls so far.
    cudaStream_t close_call(cudaStream_t own);

    //! Puts \p own behind all the calls so far.
    void rejoin(cudaStream_t own);

private:
    std::array<stream, 2> d_streams;
    event d_link{ true };
    bool d_forked = false; //!< in this call
    bool d_apart = false;
};

} // namespace gr::cuda
