// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/launch.cuh"
#include "dsp/pointwise.h"

#include <algorithm>
#include <cstdint>

namespace gr::cuda::dsp {

template <class T, int Width>
struct alignas(sizeof(T) * Width) pack {
    T values[Width];
};

constexpr int loads_in_flight = 4;

// Does \p packs whole packs from value \p head on. Block 0 adds the values around them.
template <int Width, class Op>
__global__ void __launch_bounds__(block_threads)
    transform_kernel(Op op,
                     const typename Op::input* __restrict__ in,
                     typename Op::output* __restrict__ out,
                     size_t head,
                     size_t packs,
                     size_t count)
{
    using in_pack = pack<typename Op::input, Width>;
    using out_pack = pack<typename Op::output, Width>;
    const auto* in_packs = reinterpret_cast<const in_pack*>(in + head);
    auto* out_packs = reinterpret_cast<out_pack*>(out + head);
    const size_t first =
        size_t{ blockIdx.x } * block_threads * loads_in_flight + threadIdx.x;

    in_pack loaded[loads_in_flight];
#pragma unroll
    for (int step = 0; step < loads_in_flight; ++step) {
        if (const size_t index = first + step * block_threads; index < packs) {
            loaded[step] = in_packs[index];
        }
    }
#pragma unroll
    for (int step = 0; step < loads_in_flight; ++step) {
        if (const size_t index = first + step * block_threads; index < packs) {
            out_pack result;
#pragma unroll
            for (int lane = 0; lane < Width; ++lane) {
                result.values[lane] = op(loaded[step].values[lane]);
            }
            out_packs[index] = result;
        }
    }

    if (Width > 1 && blockIdx.x == 0) {
        const size_t index =
            threadIdx.x < head ? threadIdx.x : threadIdx.x + packs * Width;
        if (index < count) {
            out[index] = op(in[index]);
        }
    }
}

//! How many values from \p address on come before the next whole pack.
template <int Width, class T>
size_t values_before_pack(const T* address)
{
    return (Width - reinterpret_cast<uintptr_t>(address) / sizeof(T) % Width) % Width;
}

template <class Op>
void transform(const Op& op,
               const typename Op::input* in,
               typename Op::output* out,
               size_t count,
               cudaStream_t stream)
{
    constexpr int width = 16 / std::max(sizeof(*in), sizeof(*out));
    const auto launch_kernel = [&] {
        const size_t head = values_before_pack<width>(out);
        if (head == values_before_pack<width>(in) && head <= count) {
            const size_t packs = (count - head) / width;
            transform_kernel<width>
                <<<blocks_for(packs, loads_in_flight), block_threads, 0, stream>>>(
                    op, in, out, head, packs, count);
        } else {
            transform_kernel<1>
                <<<blocks_for(count, loads_in_flight), block_threads, 0, stream>>>(
                    op, in, out, 0, count, count);
        }
    };
    launch(stream, launch_kernel, [=] { std::transform(in, in + count, out, op); });
}

} // namespace gr::cuda::dsp
