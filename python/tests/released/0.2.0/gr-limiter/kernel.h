// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cuda_runtime_api.h>

namespace gr::limiter {

void queue_limit(const void* in, void* out, int count, float level, cudaStream_t stream);

} // namespace gr::limiter
