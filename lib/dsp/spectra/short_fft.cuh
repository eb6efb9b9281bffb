// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/ports.cuh"
#include "dsp/spectra/block_fft.cuh"

namespace gr::cuda::dsp {

/*!
 * Forward FFTs that are too short for block_fft, of frames that a block of block_threads
 * has put in shared memory. It is Stockham's, in radix 8 with a smaller last radix.
 */
template <unsigned Size>
class short_fft
{
public:
    static constexpr int points = 8; //!< to a thread
    static constexpr unsigned threads = Size / points;
    static constexpr unsigned per_block = block_threads / threads;

    __device__ __forceinline__ static float2& cell(unsigned frame, unsigned index)
    {
        __shared__ float2 cells[block_threads * (points + 1)];
        const unsigned place = frame * Size + index;
        return cells[place + place / points]; // spreads a stride of 8 over the banks
    }

    //! Every thread of the block must call this. It calls keep(frame, bin, value).
    template <class Keep>
    __device__ __forceinline__ static void forward(const Keep& keep)
    {
        passes_from<1>(keep);
    }

private:
    // The cells hold transforms of \p Done.
    template <unsigned Done, class Keep>
    __device__ __forceinline__ static void passes_from(const Keep& keep)
    {
        constexpr int radix = Size / Done < points ? Size / Done : points;
        constexpr int stride = points / radix;
        const unsigned frame = threadIdx.x / threads;
        const unsigned thread = threadIdx.x % threads;
        float2 values[points];
        __syncthreads();
#pragma unroll
        for (int k = 0; k < points; ++k) {
            values[k] = cell(frame, thread + k * threads);
        }
#pragma unroll
        for (int first = 0; first < stride; ++first) {
            if constexpr (Done > 1) {
                float2 twiddles[radix];
                fill_twiddles(twiddles, (thread + first * threads) % Done, Done * radix);
#pragma unroll
                for (int k = 1; k < radix; ++k) {
                    values[first + k * stride] =
                        times(values[first + k * stride], twiddles[k]);
                }
            }
            butterfly<radix, stride>(values + first);
        }
        if constexpr (Done * radix == Size) {
#pragma unroll
            for (int k = 0; k < points; ++k) {
                settle(values[k]);
                keep(frame, thread + k * threads, values[k]);
            }
        } else {
            __syncthreads();
#pragma unroll
            for (int k = 0; k < points; ++k) {
                cell(frame, thread / Done * Done * points + thread % Done + k * Done) =
                    values[k];
            }
            passes_from<Done * points>(keep);
        }
    }
};

} // namespace gr::cuda::dsp
