// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/api.h>

#include <string>

namespace gr::cuda {

/*!
 * \brief The backend that runs this process's blocks: "cuda" or "cpu".
 *
 * It is chosen once, from `[cuda_buffer] backend`, when it is first needed.
 * \throws std::invalid_argument for a bad setting, gr::cuda::error for an unusable GPU.
 */
CUDA_API std::string backend();

} // namespace gr::cuda
