// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/ports.cuh"
#include "dsp/common/prefetch.cuh"
#include "dsp/fusion/run_arguments.h"
#include "dsp/pointwise/pointwise.h"

/*
 * Only NVRTC compiles this. A Run is a struct that pointwise_run writes, with
 *   fetch<Width>(index)                   the packs of all its inputs from a value on
 *   finish(fetched, lane, index, given)   its result for one of them. `given` is a job's.
 *   prefetch(index)
 */
namespace gr::cuda::dsp {

/*!
 * \p value, by way of an integer operation with a \p zero that the compiler cannot know.
 * It would else merge one block's product with the next one's sum, and round less than
 * the two do apart. An exclusive or would not do: two in a row cancel.
 */
template <class T>
__device__ __forceinline__ T sealed(T value, unsigned zero)
{
    if constexpr (std::is_same_v<T, float>) {
        return __uint_as_float(__float_as_uint(value) | zero);
    } else if constexpr (std::is_same_v<T, float2>) {
        return { sealed(value.x, zero), sealed(value.y, zero) };
    } else {
        return value;
    }
}

//! A formula takes all its inputs at once.
template <class Op, class First, class... More>
__device__ __forceinline__ auto
result_of(const Op& op, position at, unsigned zero, First first, More... more)
{
    if constexpr (sizeof...(more) > 0 && !folds<Op>) {
        return sealed(op(first, more...), zero);
    } else {
        auto result = sealed(first_result(op, first, at), zero);
        ((result = sealed(op.fold(result, more), zero)), ...);
        return result;
    }
}

template <class T, int Width>
struct alignas(sizeof(T) * Width) whole_pack {
    T values[Width];

    __device__ __forceinline__ static whole_pack at(const T* address)
    {
        return *reinterpret_cast<const whole_pack*>(address);
    }
};

template <class Run>
struct run_load {
    const Run& run;

    __device__ __forceinline__ auto fetch(ptrdiff_t index) const
    {
        return run.template fetch<1>(index);
    }

    template <class Fetched>
    __device__ __forceinline__ auto finish(const Fetched& fetched, unsigned index) const
    {
        return run.finish(fetched, 0, index, 0);
    }
};

template <class Run>
struct run_store {
    const Run& run;
    const run_output& to;

    template <class Given>
    __device__ __forceinline__ void operator()(unsigned job_index, Given given) const
    {
        if (const unsigned index = job_index - to.skipped; index < to.count) {
            auto result = run.finish(run.template fetch<1>(index), 0, index, given);
            reinterpret_cast<whole_pack<decltype(result), 1>*>(
                to.values)[index] = { { result } };
        }
    }
};

//! The job of a run that has no other kernel to go into.
template <int Width, int Steps>
struct run_alone : run_packs {
    static constexpr unsigned most_threads = block_threads;
    static constexpr unsigned resident_blocks = 0;

    template <class Load, class Store>
    __device__ __forceinline__ void operator()(const Load& load, const Store& store) const
    {
        using output = decltype(load.finish(load.fetch(0), 0));
        const unsigned first = blockIdx.x * Steps * block_threads + threadIdx.x;
        decltype(load.run.template fetch<Width>(0)) fetched[Steps];
#pragma unroll
        for (int step = 0; step < Steps; ++step) {
            if (const unsigned number = first + step * block_threads; number < packs) {
                fetched[step] = load.run.template fetch<Width>(head + number * Width);
            }
        }
#pragma unroll
        for (int step = 0; step < Steps; ++step) {
            if (const unsigned number = first + step * block_threads; number < packs) {
                const unsigned index = head + number * Width;
                whole_pack<output, Width> results;
#pragma unroll
                for (int lane = 0; lane < Width; ++lane) {
                    results.values[lane] =
                        load.run.finish(fetched[step], lane, index + lane, 0);
                }
                *reinterpret_cast<decltype(results)*>(
                    static_cast<output*>(store.to.values) + index) = results;
            }
        }
#pragma unroll 1
        for (unsigned loose = blockIdx.x * block_threads + threadIdx.x;
             loose < store.to.count - packs * Width;
             loose += gridDim.x * block_threads) {
            const unsigned index = loose < head ? loose : loose + packs * Width;
            store(index, load.finish(load.fetch(index), index));
        }
    }
};

} // namespace gr::cuda::dsp
