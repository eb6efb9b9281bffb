// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"
#include "dsp/common/numbers.h"
#include "dsp/common/phase.h"
#include "dsp/common/threads.cuh"
#include "dsp/spectra/butterfly.cuh"

// A forward FFT inside a kernel, so that what comes before and after it costs no pass
// over memory. It is Stockham's, in radix 16 with a smaller last radix.
namespace gr::cuda::dsp {

constexpr int points_per_thread = 16;

using fft_points = float2[points_per_thread];

//! exp(-2πi k index / size) for each k from 1 on.
template <int Radix>
__device__ __forceinline__ void
fill_twiddles(float2 (&twiddles)[Radix], unsigned index, unsigned size)
{
    // Two are exact, so that no power is more than four products away.
    const float step = static_cast<float>(index) * (-2.0F / size);
#pragma unroll
    for (int k = 1; k < Radix; ++k) {
        const int low = k < 4 ? 1 : k % 4 != 0 ? k % 4 : 4;
        twiddles[k] = k == 1 || k == 4 ? phasor_of_half_turns(k * step)
                                       : times(twiddles[k - low], twiddles[low]);
    }
}

//! Thread t of a transform holds its points t, t + threads, t + 2 threads..., in and out.
template <unsigned Size>
class block_fft
{
public:
    static constexpr unsigned threads = Size / points_per_thread;
    static constexpr unsigned threads_per_block = threads < 128 ? 128 : threads;
    static constexpr unsigned per_block = threads_per_block / threads;
    static constexpr size_t shared_bytes = per_block * Size * sizeof(float2);

    //! Which transform of the grid this thread works on.
    __device__ static unsigned number()
    {
        return blockIdx.x * per_block + (per_block == 1 ? 0 : threadIdx.x / threads);
    }

    __device__ static unsigned index_of(int point) { return thread() + point * threads; }

    //! Every thread of the block must call this.
    __device__ __forceinline__ static void forward(fft_points& points)
    {
        butterfly<16, 1>(points);
        passes_from<1>(points);
    }

    //! The block's shared memory. After a barrier it is free until the next forward().
    __device__ __forceinline__ static float2* cells()
    {
        extern __shared__ float2 fft_cells[];
        return fft_cells;
    }

private:
    __device__ static unsigned thread() { return threadIdx.x % threads; }

    // Spreads a stride of 16 over the banks. \p fixed is a constant that shares no bit
    // with \p varying, so most of it folds into the instruction's offset.
    __device__ __forceinline__ static float2& cell(unsigned varying, unsigned fixed)
    {
        const auto swizzled = [](unsigned index) { return index ^ (index >> 4 & 15); };
        const unsigned own = per_block == 1 ? 0 : threadIdx.x / threads * Size;
        return cells()[((own + swizzled(varying)) ^ (swizzled(fixed) & 15)) +
                       (fixed & ~15U)];
    }

    // The points are the results of butterflies whose inputs were transforms of \p Span.
    template <unsigned Span>
    __device__ __forceinline__ static void passes_from(fft_points& points)
    {
        constexpr unsigned done = 16 * Span;
        constexpr int radix = Size / done < 16 ? Size / done : 16;
        constexpr int stride = points_per_thread / radix;
        __syncthreads();
#pragma unroll
        for (int k = 0; k < 16; ++k) {
            cell(thread() / Span * done + thread() % Span, k * Span) = points[k];
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < 16; ++k) {
            points[k] = cell(thread(), k * threads);
        }

        float2 twiddles[radix];
        fill_twiddles(twiddles, thread() % done, done * radix);
#pragma unroll
        for (int first = 0; first < stride; ++first) {
#pragma unroll
            for (int k = 1; k < radix; ++k) {
                float2& point = points[first + k * stride];
                point = turned_back(times(point, twiddles[k]), first * k % 8);
                point = first * k < 8 ? point : float2{ -point.x, -point.y };
            }
            butterfly<radix, stride>(points + first);
        }
        if constexpr (done * radix < Size) {
            passes_from<done>(points);
        }
    }
};

//! Swapping the parts before and after a forward FFT makes it an inverse one.
__device__ __forceinline__ void swap_parts(fft_points& points)
{
#pragma unroll
    for (float2& point : points) {
        point = { point.y, point.x };
    }
}

} // namespace gr::cuda::dsp
