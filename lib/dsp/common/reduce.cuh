// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"
#include "dsp/common/launch.cuh"

#include <cub/block/block_reduce.cuh>

#include <algorithm>

/*
 * A reduction makes each output from many terms. It has
 *   partial                       a type whose {} stands for no terms
 *   locate(output)                what its terms have in common
 *   term(place, number)           a partial
 *   merge(earlier, later)         likewise
 *   store(output, partial)
 *
 * Long rows go through CUB. Short or interleaved ones have a kernel of ours, which is
 * many times faster there than a thread block for each output. `gr_cuda_bench --only cub`
 * measures both beside cub::DeviceSegmentedReduce.
 */
namespace gr::cuda::dsp {

constexpr unsigned most_reduce_bits = 10;

// 2^side_bits outputs lie side by side in memory, and 2^lane_bits threads share each.
template <class Op>
__global__ void __launch_bounds__(1 << most_reduce_bits)
    reduce_kernel(const __grid_constant__ Op op,
                  unsigned outputs,
                  unsigned terms,
                  unsigned side_bits,
                  unsigned lane_bits)
{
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

// One thread block makes each output.
template <unsigned Threads, class Op>
__global__ void __launch_bounds__(Threads)
    reduce_row_kernel(const __grid_constant__ Op op, unsigned terms)
{
    using partial = typename Op::partial;
    using block_reduce = cub::BlockReduce<partial, Threads>;
    constexpr unsigned in_flight = 16;
    __shared__ typename block_reduce::TempStorage scratch;
    const auto place = op.locate(blockIdx.x);
    partial total{};
    unsigned number = threadIdx.x;
    for (; number + (in_flight - 1) * Threads < terms; number += in_flight * Threads) {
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
    total = block_reduce(scratch).Reduce(
        total, [&](partial earlier, partial later) { return op.merge(earlier, later); });
    if (threadIdx.x == 0) {
        op.store(blockIdx.x, total);
    }
}

//! \p side_by_side is how many neighbouring outputs have neighbouring terms.
template <class Op>
void reduce(const Op& op,
            unsigned outputs,
            unsigned terms,
            unsigned side_by_side,
            cudaStream_t stream)
{
    constexpr unsigned terms_per_thread = 16;
    const auto launch_kernel = [&] {
        if (side_by_side == 1 && terms >= 512 * terms_per_thread) {
            return reduce_row_kernel<512><<<outputs, 512, 0, stream>>>(op, terms);
        }
        if (side_by_side == 1 && terms >= 32 * terms_per_thread) {
            return reduce_row_kernel<32><<<outputs, 32, 0, stream>>>(op, terms);
        }
        const unsigned side_bits = bits_for(std::min(side_by_side, warp_threads));
        const unsigned lane_bits = std::min(bits_for(divide_up(terms, terms_per_thread)),
                                            most_reduce_bits - side_bits);
        const unsigned threads = std::max(block_threads, 1U << (side_bits + lane_bits));
        reduce_kernel<<<divide_up(outputs, threads >> lane_bits), threads, 0, stream>>>(
            op, outputs, terms, side_bits, lane_bits);
    };
    launch(stream, launch_kernel, [=] {
        for (unsigned output = 0; output < outputs; ++output) {
            const auto place = op.locate(output);
            typename Op::partial total{};
            for (unsigned number = 0; number < terms; ++number) {
                total = op.merge(total, op.term(place, number));
            }
            op.store(output, total);
        }
    });
}

} // namespace gr::cuda::dsp
