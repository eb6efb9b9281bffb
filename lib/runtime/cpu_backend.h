// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/backend_api.h"

#include <functional>
#include <memory>

namespace gr::cuda {

std::unique_ptr<backend_api> make_cpu_backend();

//! The CPU backend's kernel launch: runs \p task in \p stream's order.
void launch_on_cpu(cudaStream_t stream, std::function<void()> task);

/*!
 * For tests: makes a quarter of the CPU backend's copies and launches start up to
 * \p most_microseconds late, so that a missing wait corrupts data. 0 turns it off.
 */
void set_cpu_stream_jitter(unsigned most_microseconds);

} // namespace gr::cuda
