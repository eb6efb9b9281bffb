// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/noise.h"

#include "dsp/launch.cuh"

// cuRAND's hook for building its generator for the host as well.
#define QUALIFIERS static __forceinline__ __host__ __device__
#include <curand_philox4x32_x.h>

namespace gr::cuda::dsp {
namespace {

// The centres of 2^24 equal cells: exact in a float, and symmetric about 0.
__host__ __device__ float symmetric_unit(uint32_t bits)
{
    return static_cast<float>(static_cast<int32_t>(bits) >> 7 | 1) * 0x1p-24F;
}

template <distribution Shape>
struct write_sample_pair {
    noise source;
    uint64_t first;
    float2* out;
    size_t count;

    __host__ __device__ float2 sample(uint32_t a, uint32_t b) const
    {
        if constexpr (Shape == distribution::uniform) {
            return { source.scale * symmetric_unit(a), source.scale * symmetric_unit(b) };
        } else { // Box-Muller
            const float above_zero = (static_cast<float>(a) + 0.5F) * 0x1p-32F;
            const float radius = source.scale * sqrtf(-2.0F * logf(above_zero));
            const float angle = 3.14159265358979F * symmetric_unit(b);
            return { radius * cosf(angle), radius * sinf(angle) };
        }
    }

    // One counter value gives an even-numbered sample and the next.
    __host__ __device__ void operator()(size_t index) const
    {
        const uint64_t pair = first / 2 + index;
        const uint4 bits = curand_Philox4x32_10(
            { static_cast<uint32_t>(pair), static_cast<uint32_t>(pair >> 32), 0, 0 },
            { static_cast<uint32_t>(source.seed),
              static_cast<uint32_t>(source.seed >> 32) });
        const float2 even = sample(bits.x, bits.y);
        const float2 odd = sample(bits.z, bits.w);

        const size_t odd_slot = 2 * index + 1 - first % 2;
#ifdef __CUDA_ARCH__
        if (odd_slot > 0 && odd_slot < count &&
            reinterpret_cast<uintptr_t>(out + odd_slot - 1) % sizeof(float4) == 0) {
            *reinterpret_cast<float4*>(out + odd_slot -
                                       1) = { even.x, even.y, odd.x, odd.y };
            return;
        }
#endif
        if (odd_slot > 0) {
            out[odd_slot - 1] = even;
        }
        if (odd_slot < count) {
            out[odd_slot] = odd;
        }
    }
};

} // namespace

void generate(
    const noise& source, uint64_t first, float2* out, size_t count, cudaStream_t stream)
{
    const size_t pairs = (first % 2 + count + 1) / 2;
    if (source.shape == distribution::uniform) {
        for_each_index(
            write_sample_pair<distribution::uniform>{ source, first, out, count },
            pairs,
            stream);
    } else {
        for_each_index(
            write_sample_pair<distribution::gaussian>{ source, first, out, count },
            pairs,
            stream);
    }
}

} // namespace gr::cuda::dsp
