// SPDX-License-Identifier: GPL-3.0-or-later
#include "kernel.h"

namespace gr::limiter {

__global__ void limit(const float2* in, float2* out, unsigned count, float level)
{
    const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count) {
        const float2 z = in[index];
        const float gain = fminf(1, level / hypotf(z.x, z.y));
        out[index] = { gain * z.x, gain * z.y };
    }
}

void queue_limit(const void* in, void* out, int count, float level, cudaStream_t stream)
{
    constexpr int threads = 256;
    limit<<<count / threads + 1, threads, 0, stream>>>(
        static_cast<const float2*>(in), static_cast<float2*>(out), count, level);
}

} // namespace gr::limiter
