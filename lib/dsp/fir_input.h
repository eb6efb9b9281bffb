// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/fir.h"
#include "dsp/unroll.h"

namespace gr::cuda::dsp {

template <class Stored, int Count, class Sample>
__host__ __device__ inline void read_as(Sample (&values)[Count],
                                        const filter_input<Sample>& in,
                                        int first,
                                        int step,
                                        unsigned channels,
                                        unsigned channel)
{
    const filter_input<Stored> stored{ reinterpret_cast<const Stored*>(in.items),
                                       in.count,
                                       in.start };
    GR_CUDA_UNROLL
    for (int index = 0; index < Count; ++index) {
        const Stored value = stored.at(first + index * step, channels, channel);
        if constexpr (std::is_same_v<Stored, Sample>) {
            values[index] = value;
        } else {
            values[index] = { static_cast<float>(value), 0 };
        }
    }
}

//! Reads the items \p step apart from \p first on, mixed if the call asks for it.
template <int Count, class Sample>
__host__ __device__ inline void read_items(Sample (&values)[Count],
                                           const fir_call<Sample>& call,
                                           int first,
                                           int step,
                                           unsigned channels = 1,
                                           unsigned channel = 0)
{
    if constexpr (std::is_class_v<Sample>) {
        if (call.mix != mixing::none) {
            if (call.mix == mixing::of_complex) {
                read_as<float2>(values, call.in, first, step, 1, 0);
            } else if (call.mix == mixing::of_float) {
                read_as<float>(values, call.in, first, step, 1, 0);
            } else {
                read_as<int16_t>(values, call.in, first, step, 1, 0);
            }
            constexpr int most_products = 10; // between exact phasors
            const float2 turn = phasor(call.mixer.step * step);
            float2 mixer{};
            GR_CUDA_UNROLL
            for (int index = 0; index < Count; ++index) {
                mixer = index % most_products == 0
                            ? phasor(call.mixer.at(call.in.start + first + index * step))
                            : times(mixer, turn);
                values[index] = times(values[index], mixer);
            }
            return;
        }
    }
    read_as<Sample>(values, call.in, first, step, channels, channel);
}

} // namespace gr::cuda::dsp
