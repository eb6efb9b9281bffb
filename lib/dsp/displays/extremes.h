// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cuda_runtime_api.h>

#include <cmath>

namespace gr::cuda::dsp {

//! NaN in place of an infinity, so that fminf() and fmaxf() pass over both.
__host__ __device__ inline float finite_or_nan(float value)
{
    return fabsf(value) < INFINITY ? value : NAN;
}

//! The line from \p a to \p b, which is exact at \p a even if \p b is NaN.
__host__ __device__ inline float between(float a, float b, float share)
{
    return share > 0 ? a * (1 - share) + b * share : a;
}

//! Of some finite values. {} stands for none.
struct extremes {
    float least = INFINITY;
    float most = -INFINITY;

    __host__ __device__ static extremes of(float value)
    {
        return fabsf(value) < INFINITY ? extremes{ value, value } : extremes{};
    }
    __host__ __device__ extremes with(extremes other) const
    {
        return { fminf(least, other.least), fmaxf(most, other.most) };
    }
    __host__ __device__ bool has_values() const { return least <= most; }
};

//! What each reduction (see reduce_jobs.cuh) to one extremes has in common.
struct extremes_reduction {
    using partial = extremes;

    __host__ __device__ static int locate(unsigned) { return 0; }
    __host__ __device__ static extremes merge(extremes a, extremes b)
    {
        return a.with(b);
    }
};

} // namespace gr::cuda::dsp
