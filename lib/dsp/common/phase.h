// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cuda_runtime_api.h>

#include <cmath>
#include <cstdint>

namespace gr::cuda::dsp {

//! An angle in 2^-64 turns. It wraps by itself, and sums of it never drift.
using angle = uint64_t;

#ifndef __CUDACC_RTC__ // which has no long double
//! 0 unless \p turns is finite, as at a sample rate of 0.
inline angle angle_of_turns(long double turns)
{
    if (!std::isfinite(turns)) {
        return 0;
    }
    const long double half_steps = (turns - std::round(turns)) * 0x1p63L;
    return static_cast<angle>(std::llround(half_steps)) * 2;
}

inline angle angle_of_radians(double radians)
{
    return angle_of_turns(radians / 6.283185307179586476925286766559L);
}
#endif

//! In [-1, 1], rounded so that a whole fraction of a turn stays one.
__host__ __device__ inline float half_turns(angle phase)
{
    return static_cast<float>(static_cast<int32_t>((phase + 0x80000000U) >> 32)) *
           0x1p-31F;
}

//! exp(iπ x)
__host__ __device__ inline float2 phasor_of_half_turns(float x)
{
#ifdef __CUDA_ARCH__
    float2 z;
    sincospif(x, &z.y, &z.x);
    return z;
#else
    return { static_cast<float>(std::cos(M_PI * x)),
             static_cast<float>(std::sin(M_PI * x)) };
#endif
}

__host__ __device__ inline float2 phasor(angle phase)
{
    return phasor_of_half_turns(half_turns(phase));
}

struct phase_ramp {
    angle first;
    angle step;

    __host__ __device__ angle at(int64_t index) const { return first + step * index; }
};

} // namespace gr::cuda::dsp
