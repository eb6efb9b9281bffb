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

// These are for |x| under 2^22. Adding a large number rounds in a fifth of the time that
// a conversion takes, which counts where each step waits for the last.

__host__ __device__ inline int quick_round(float x)
{
#ifdef __CUDA_ARCH__
    return __float_as_int(__fadd_rn(x, 0x1.8p23F)) - __float_as_int(0x1.8p23F);
#else
    return static_cast<int>(lrintf(x));
#endif
}

struct whole_and_fraction {
    int whole;
    float fraction; //!< from 0 to 1
};

__host__ __device__ inline whole_and_fraction quick_split(float x)
{
#ifdef __CUDA_ARCH__
    const float raised = __fadd_rd(x, 0x1.8p23F);
    return { __float_as_int(raised) - __float_as_int(0x1.8p23F),
             x - (raised - 0x1.8p23F) };
#else
    const float whole = floorf(x);
    return { static_cast<int>(whole), x - whole };
#endif
}

// These take a denormal argument or result for 0, which makes each one instruction.

__host__ __device__ inline float flushed_sqrt(float x)
{
#ifdef __CUDA_ARCH__
    asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
#else
    return sqrtf(x);
#endif
}

__host__ __device__ inline float flushed_exp2(float x)
{
#ifdef __CUDA_ARCH__
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
#else
    return exp2f(x);
#endif
}

__host__ __device__ inline float flushed_exp(float x)
{
#ifdef __CUDA_ARCH__
    return flushed_exp2(x * 1.44269504F); // log2(e)
#else
    return expf(x);
#endif
}

__host__ __device__ inline float flushed_log2(float x)
{
#ifdef __CUDA_ARCH__
    asm("lg2.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
#else
    return log2f(x);
#endif
}

//! Only 1 / \p b is flushed, so the quotient may be denormal.
__host__ __device__ inline float flushed_quotient(float a, float b)
{
#ifdef __CUDA_ARCH__
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(b));
    return a * b;
#else
    return a / b;
#endif
}

} // namespace gr::cuda::dsp
