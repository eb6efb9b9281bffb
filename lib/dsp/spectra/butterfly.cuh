// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/numbers.h"
#include "dsp/common/unroll.h"

// Forward transforms of a few points in registers.
namespace gr::cuda::dsp {

//! z * exp(-2πi sixteenths / 16), for a constant below 8.
__host__ __device__ __forceinline__ float2 turned_back(float2 z, int sixteenths)
{
    constexpr float cosines[]{ 1, 0.92387953251F, 0.70710678119F, 0.38268343237F, 0 };
    if (sixteenths >= 4) {
        z = { z.y, -z.x };
        sixteenths -= 4;
    }
    return sixteenths == 0
               ? z
               : times(z, float2{ cosines[sixteenths], -cosines[4 - sixteenths] });
}

//! Makes \p low mean - i * swing, and \p high mean + i * swing.
__host__ __device__ __forceinline__ void
mirror_bins(float2 mean, float2 swing, float2& low, float2& high)
{
    low = { mean.x + swing.y, mean.y - swing.x };
    high = { mean.x - swing.y, mean.y + swing.x };
}

__host__ __device__ __forceinline__ void butterfly_of_3(float2& a, float2& b, float2& c)
{
    constexpr float sine = 0.86602540378F;
    const float2 sum = plus(b, c);
    mirror_bins(add_product(a, sum, -0.5F), times(minus(b, c), sine), b, c);
    a = plus(a, sum);
}

__host__ __device__ __forceinline__ void
butterfly_of_5(float2& a, float2& b, float2& c, float2& d, float2& e)
{
    constexpr float2 fifth{ 0.30901699437F, 0.95105651630F }; // of a turn
    constexpr float2 two_fifths{ -0.80901699437F, 0.58778525229F };
    const float2 outer_sum = plus(b, e);
    const float2 inner_sum = plus(c, d);
    const float2 outer_gap = minus(b, e);
    const float2 inner_gap = minus(c, d);
    mirror_bins(add_product(add_product(a, outer_sum, fifth.x), inner_sum, two_fifths.x),
                add_product(times(outer_gap, fifth.y), inner_gap, two_fifths.y),
                b,
                e);
    mirror_bins(add_product(add_product(a, outer_sum, two_fifths.x), inner_sum, fifth.x),
                add_product(times(outer_gap, two_fifths.y), inner_gap, -fifth.y),
                c,
                d);
    a = plus(a, plus(outer_sum, inner_sum));
}

//! Transforms the \p Radix points that are \p Stride apart from \p points on, in place.
template <int Radix, int Stride>
__host__ __device__ __forceinline__ void butterfly(float2* points)
{
    if constexpr (Radix == 3) {
        butterfly_of_3(points[0], points[Stride], points[2 * Stride]);
    } else if constexpr (Radix == 5) {
        butterfly_of_5(points[0],
                       points[Stride],
                       points[2 * Stride],
                       points[3 * Stride],
                       points[4 * Stride]);
    } else if constexpr (Radix == 10) {
        // Good's mapping: since 2 and 5 share no factor, it takes no twiddles.
        float2 halves[2][5];
        GR_CUDA_UNROLL
        for (int k = 0; k < 5; ++k) {
            const float2 first = points[2 * k * Stride];
            const float2 second = points[(2 * k + 5) % 10 * Stride];
            halves[0][k] = plus(first, second);
            halves[1][k] = minus(first, second);
        }
        butterfly<5, 1>(halves[0]);
        butterfly<5, 1>(halves[1]);
        GR_CUDA_UNROLL
        for (int k = 0; k < 10; ++k) {
            points[k * Stride] = halves[k % 2][k % 5];
        }
    } else if constexpr (Radix > 1) {
        static_assert(16 % Radix == 0);
        butterfly<Radix / 2, 2 * Stride>(points);
        butterfly<Radix / 2, 2 * Stride>(points + Stride);
        float2 results[Radix];
        GR_CUDA_UNROLL
        for (int k = 0; k < Radix / 2; ++k) {
            const float2 even = points[2 * k * Stride];
            const float2 odd = turned_back(points[(2 * k + 1) * Stride], 16 / Radix * k);
            results[k] = plus(even, odd);
            results[k + Radix / 2] = minus(even, odd);
        }
        GR_CUDA_UNROLL
        for (int k = 0; k < Radix; ++k) {
            points[k * Stride] = results[k];
        }
    }
}

} // namespace gr::cuda::dsp
