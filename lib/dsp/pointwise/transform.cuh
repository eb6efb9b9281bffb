// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/launch.cuh"
#include "dsp/pointwise/pointwise.h"

#include <algorithm>

namespace gr::cuda::dsp {

template <class T, int Width>
struct alignas(Width > 1 ? sizeof(T) * Width : alignof(T)) pack {
    T values[Width];
};

constexpr int loads_in_flight = 4;

template <class Op>
struct pointwise_pass {
    using input = typename Op::input;
    using output = typename Op::output;
    static constexpr unsigned most_inputs = folds<Op> ? 8 : 1;

    Op op;
    position origin; //!< of the values at the pointers
    const input* in[most_inputs];
    unsigned inputs;
    output* out;
    output* second_out; //!< or null

    __host__ __device__ output first(input value, unsigned index) const
    {
        return first_result(op, value, origin + index);
    }

    __host__ __device__ void operator()(unsigned index) const
    {
        output result = first(in[0][index], index);
        if constexpr (folds<Op>) {
            for (unsigned port = 1; port < inputs; ++port) {
                result = op.fold(result, in[port][index]);
            }
        }
        out[index] = result;
        if constexpr (splits<Op>) {
            if (second_out != nullptr) {
                second_out[index] = op.second(in[0][index]);
            }
        }
    }
};

// Does \p packs whole packs from value \p head on. Block 0 adds the values around them.
template <int Width, class Op>
__global__ void __launch_bounds__(block_threads)
    transform_kernel(const __grid_constant__ pointwise_pass<Op> pass,
                     unsigned head,
                     unsigned packs,
                     unsigned count)
{
    using in_pack = pack<typename Op::input, Width>;
    using out_pack = pack<typename Op::output, Width>;
    const unsigned first = blockIdx.x * block_threads * loads_in_flight + threadIdx.x;
    in_pack loaded[loads_in_flight];
    out_pack results[loads_in_flight];

    const auto each_pack = [&](const auto& act) {
#pragma unroll
        for (int step = 0; step < loads_in_flight; ++step) {
            if (const unsigned index = first + step * block_threads; index < packs) {
                act(step, index);
            }
        }
    };
    const auto load = [&](unsigned port) {
        each_pack([&](int step, unsigned index) {
            loaded[step] = reinterpret_cast<const in_pack*>(pass.in[port] + head)[index];
        });
    };
    const auto compute = [&](const auto& formula) {
        each_pack([&](int step, unsigned index) {
#pragma unroll
            for (int lane = 0; lane < Width; ++lane) {
                auto& result = results[step].values[lane];
                result = formula(
                    result, loaded[step].values[lane], head + index * Width + lane);
            }
        });
    };
    const auto store = [&](typename Op::output* out) {
        each_pack([&](int step, unsigned index) {
            reinterpret_cast<out_pack*>(out + head)[index] = results[step];
        });
    };

    load(0);
    compute([&](auto&, auto value, unsigned index) { return pass.first(value, index); });
    if constexpr (folds<Op>) {
        for (unsigned port = 1; port < pass.inputs; ++port) {
            load(port);
            compute([&](auto& so_far, auto value, unsigned) {
                return pass.op.fold(so_far, value);
            });
        }
    }
    store(pass.out);
    if constexpr (splits<Op>) {
        if (pass.second_out != nullptr) {
            compute([&](auto&, auto value, unsigned) { return pass.op.second(value); });
            store(pass.second_out);
        }
    }

    if (Width > 1 && blockIdx.x == 0) {
        const unsigned index =
            threadIdx.x < head ? threadIdx.x : threadIdx.x + packs * Width;
        if (index < count) {
            pass(index);
        }
    }
}

//! How many values from \p address on come before the next whole pack, if any value does
//! start one.
template <int Width, class T>
unsigned values_before_pack(const T* address)
{
    return (Width - reinterpret_cast<uintptr_t>(address) / sizeof(T) % Width) % Width;
}

template <int Width, class T>
bool starts_pack(const T* address)
{
    return reinterpret_cast<uintptr_t>(address) % alignof(pack<T, Width>) == 0;
}

template <class Op>
void queue_pass(const pointwise_pass<Op>& pass, unsigned count, cudaStream_t stream)
{
    constexpr int width = 16 / std::max(sizeof(*pass.in[0]), sizeof(*pass.out));
    const auto launch_kernel = [&] {
        const unsigned head = values_before_pack<width>(pass.out);
        const auto in_step = [&](const auto* port) {
            return port == nullptr || starts_pack<width>(port + head);
        };
        if (head <= count && in_step(pass.out) && in_step(pass.second_out) &&
            std::all_of(pass.in, pass.in + pass.inputs, in_step)) {
            const unsigned packs = (count - head) / width;
            transform_kernel<width>
                <<<blocks_for(packs, loads_in_flight), block_threads, 0, stream>>>(
                    pass, head, packs, count);
        } else {
            transform_kernel<1>
                <<<blocks_for(count, loads_in_flight), block_threads, 0, stream>>>(
                    pass, 0, count, count);
        }
    };
    launch(stream, launch_kernel, [=] {
        for (unsigned index = 0; index < count; ++index) {
            pass(index);
        }
    });
}

template <class Op>
void pointwise<Op>::apply(const Op& op,
                          input_list inputs,
                          output_list outputs,
                          unsigned count,
                          cudaStream_t stream,
                          position first,
                          unsigned skipped)
{
    const auto in = [&](const void* port) {
        return static_cast<const typename Op::input*>(port) + skipped;
    };
    const auto out = [&](void* port) {
        return static_cast<typename Op::output*>(port) + skipped;
    };
    pointwise_pass<Op> pass{ op,
                             first,
                             {},
                             0,
                             out(outputs.pointers[0]),
                             outputs.count > 1 ? out(outputs.pointers[1]) : nullptr };
    for (size_t port = 0; port < inputs.count; ++port) {
        if (pass.inputs == pass.most_inputs) { // go on from the result so far
            queue_pass(pass, count, stream);
            pass.in[0] = in(outputs.pointers[0]);
            pass.inputs = 1;
        }
        pass.in[pass.inputs++] = in(inputs.pointers[port]);
    }
    queue_pass(pass, count, stream);
}

} // namespace gr::cuda::dsp
