// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/ports.cuh"

/*
 * A reduction makes each output from many terms. It has
 *   partial                       a type whose {} stands for no terms
 *   locate(output)                what its terms have in common
 *   term(place, number)           a partial
 *   merge(earlier, later)         likewise
 *   store(output, partial)
 *   through(load, store)          if it may be fused: see ports.cuh
 *
 * `gr_cuda_bench --only cub` measures both jobs beside cub::DeviceSegmentedReduce.
 */
namespace gr::cuda::dsp {

constexpr unsigned most_reduce_bits = 10;

// 2^side_bits outputs lie side by side in memory, and 2^lane_bits threads share each.
template <class Op>
struct short_reduction {
    static constexpr unsigned most_threads = 1 << most_reduce_bits;
    static constexpr unsigned resident_blocks = 0;
    Op reduction;
    unsigned outputs;
    unsigned terms;
    unsigned side_bits;
    unsigned lane_bits;

    template <class Load, class Store>
    __device__ __forceinline__ void operator()(const Load& load, const Store& store) const
    {
        const auto& op = through(reduction, load, store);
        __shared__ typename Op::partial partials[1 << most_reduce_bits];
        const unsigned lanes = 1U << lane_bits;
        const unsigned lane = threadIdx.x >> side_bits & (lanes - 1);
        const unsigned output = blockIdx.x * (blockDim.x >> lane_bits) +
                                (threadIdx.x >> (side_bits + lane_bits) << side_bits) +
                                (threadIdx.x & ((1U << side_bits) - 1));
        typename Op::partial total{};
        if (output < outputs) {
            const auto place = op.locate(output);
#pragma unroll 4
            for (unsigned number = lane; number < terms; number += lanes) {
                total = op.merge(total, op.term(place, number));
            }
        }
        for (unsigned half = lanes / 2; half > 0; half /= 2) {
            if (lane >= half && lane < 2 * half) {
                partials[threadIdx.x] = total;
            }
            __syncthreads();
            if (lane < half) {
                total = op.merge(total, partials[threadIdx.x + (half << side_bits)]);
            }
        }
        if (lane == 0 && output < outputs) {
            op.store(output, total);
        }
    }
};

//! In a warp's first thread, the merger of the \p own values of all its threads.
template <class Op, class Partial>
__device__ __forceinline__ Partial merged_in_warp(const Op& op, Partial own)
{
    constexpr unsigned count =
        (sizeof(Partial) + sizeof(unsigned) - 1) / sizeof(unsigned);
#pragma unroll
    for (unsigned distance = 1; distance < warp_threads; distance *= 2) {
        unsigned words[count]{};
        memcpy(words, &own, sizeof(Partial));
#pragma unroll
        for (unsigned& word : words) {
            word = __shfl_down_sync(~0U, word, distance);
        }
        Partial later;
        memcpy(&later, words, sizeof(Partial));
        own = op.merge(own, later);
    }
    return own;
}

// One thread block makes each output.
template <unsigned Threads, class Op>
struct row_reduction {
    static constexpr unsigned most_threads = Threads;
    static constexpr unsigned resident_blocks = 0;
    Op reduction;
    unsigned terms;

    template <class Load, class Store>
    __device__ __forceinline__ void operator()(const Load& load, const Store& store) const
    {
        using partial = typename Op::partial;
        constexpr unsigned in_flight = 16;
        const auto& op = through(reduction, load, store);
        const auto place = op.locate(blockIdx.x);
        partial total{};
        unsigned number = threadIdx.x;
        for (; number + (in_flight - 1) * Threads < terms;
             number += in_flight * Threads) {
            partial loaded[in_flight];
#pragma unroll
            for (unsigned step = 0; step < in_flight; ++step) {
                loaded[step] = op.term(place, number + step * Threads);
            }
#pragma unroll
            for (unsigned step = 0; step < in_flight; ++step) {
                total = op.merge(total, loaded[step]);
            }
        }
#pragma unroll 4
        for (; number < terms; number += Threads) {
            total = op.merge(total, op.term(place, number));
        }
        total = merged_in_warp(op, total);
        if constexpr (constexpr unsigned warps = Threads / warp_threads; warps > 1) {
            __shared__ partial of_warp[warps];
            if (threadIdx.x % warp_threads == 0) {
                of_warp[threadIdx.x / warp_threads] = total;
            }
            __syncthreads();
            if (threadIdx.x < warp_threads) {
                total = merged_in_warp(
                    op, threadIdx.x < warps ? of_warp[threadIdx.x] : partial{});
            }
        }
        if (threadIdx.x == 0) {
            op.store(blockIdx.x, total);
        }
    }
};

} // namespace gr::cuda::dsp
