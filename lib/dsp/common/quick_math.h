// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cuda_runtime_api.h>

#include <cmath>

// The GPU's special function unit, which takes two instructions where the exact functions
// take twenty. The error is about 4e-7, or three last places of a larger result.
namespace gr::cuda::dsp {

__host__ __device__ inline float quick_log(float x)
{
#ifdef __CUDA_ARCH__
    return __logf(x);
#else
    return logf(x);
#endif
}

//! Its relative error grows with \p x, as that from rounding \p x does.
__host__ __device__ inline float quick_exp(float x)
{
#ifdef __CUDA_ARCH__
    return __expf(x);
#else
    return expf(x);
#endif
}

//! 0 if \p b is beyond 2^126.
__host__ __device__ inline float quick_quotient(float a, float b)
{
#ifdef __CUDA_ARCH__
    return __fdividef(a, b);
#else
    return a / b;
#endif
}

__host__ __device__ inline float quick_sqrt(float x)
{
#ifdef __CUDA_ARCH__
    asm("sqrt.approx.f32 %0, %0;" : "+f"(x));
    return x;
#else
    return sqrtf(x);
#endif
}

//! exp(i radians), for angles from -π to π.
__host__ __device__ inline float2 quick_phasor(float radians)
{
#ifdef __CUDA_ARCH__
    return { __cosf(radians), __sinf(radians) };
#else
    return { cosf(radians), sinf(radians) };
#endif
}

} // namespace gr::cuda::dsp
