// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/api.h>
#include <gnuradio/runtime_types.h>

#include <cuda_runtime_api.h>

namespace gr::cuda {

/*!
 * \brief Call in work() before queueing anything on \p stream.
 *
 * What is queued on \p stream afterwards runs once the inputs have arrived and the
 * outputs' memory is free. The stream must live until the block has stopped.
 * A block that never calls this is synchronised on the host: right, but slow.
 */
CUDA_API void wait_for_work(const block_detail_sptr& detail, cudaStream_t stream);

/*!
 * \brief Call in work() after the last launch on \p stream, and before produce().
 *
 * The neighbours' work is ordered behind it. If a launch failed, this ends the
 * flowgraph, and check_errors() has the cause. consume() may come at any point.
 */
CUDA_API void mark_work_done(const block_detail_sptr& detail, cudaStream_t stream);

} // namespace gr::cuda
