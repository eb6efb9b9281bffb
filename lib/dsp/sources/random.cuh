// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/quick_math.h"
#include "dsp/sources/noise.h"

// cuRAND's hook for building its generator for the host as well.
#define QUALIFIERS static __forceinline__ __host__ __device__
#include <curand_philox4x32_x.h>

namespace gr::cuda::dsp {

//! 128 bits that depend on the arguments alone.
__host__ __device__ inline uint4
random_bits(uint64_t seed, uint64_t counter, unsigned part = 0)
{
    return curand_Philox4x32_10(
        { static_cast<uint32_t>(counter), static_cast<uint32_t>(counter >> 32), part, 0 },
        { static_cast<uint32_t>(seed), static_cast<uint32_t>(seed >> 32) });
}

//! The centres of 2^24 equal cells: exact in a float, and symmetric about 0. It leaves
//! the low byte unused.
__host__ __device__ inline float symmetric_unit(uint32_t bits)
{
    return static_cast<float>(static_cast<int32_t>(bits) >> 7 | 1) * 0x1p-24F;
}

//! \p fraction, between 0 and 1, extends \p bits downwards, and so lengthens the tail.
__host__ __device__ inline float exponential(uint32_t bits, float fraction = 0.5F)
{
    return fabsf(quick_log((static_cast<float>(bits) + fraction) * 0x1p-32F));
}

//! Box and Muller's method. The radius has 40 bits and reaches 7.5; with 32 it would end
//! at 6.8, and be coarse from 6 on.
__host__ __device__ inline float2 gaussian_pair(float scale, uint32_t a, uint32_t b)
{
    const float fraction = (static_cast<float>(b & 0xFF) + 0.5F) * 0x1p-8F;
    const float radius = scale * quick_sqrt(2 * exponential(a, fraction));
    const float2 direction = quick_phasor(3.14159265358979F * symmetric_unit(b));
    return { radius * direction.x, radius * direction.y };
}

} // namespace gr::cuda::dsp
