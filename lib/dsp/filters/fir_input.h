// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/unroll.h"
#include "dsp/filters/fir_call.h"

namespace gr::cuda::dsp {

//! Up to \p count items, \p step apart from \p first on, of one channel.
struct item_comb {
    int first;
    int step = 0;
    int count = 1;
    unsigned channels = 1;
    unsigned channel = 0;
};

template <class Stored, class Sample>
__host__ __device__ filter_input<Stored> input_of(const filter_input<Sample>& in)
{
    return { reinterpret_cast<const Stored*>(in.items), in.count, in.start };
}

template <class Sample, class Stored>
__host__ __device__ Sample as_sample(Stored value)
{
    if constexpr (std::is_same_v<Stored, Sample>) {
        return value;
    } else {
        return { static_cast<float>(value), 0 };
    }
}

template <class Stored, int Most, class Sample>
__host__ __device__ inline void
read_as(Sample (&values)[Most], const filter_input<Sample>& in, const item_comb& comb)
{
    const filter_input<Stored> stored = input_of<Stored>(in);
    const int first = in.start + comb.first;
    if (first >= 0 &&
        static_cast<unsigned>(first + (comb.count - 1) * comb.step) < in.count) {
        const Stored* items = stored.items + (first * comb.channels + comb.channel);
        GR_CUDA_UNROLL
        for (int index = 0; index < Most; ++index) {
            if (index < comb.count) {
                values[index] =
                    as_sample<Sample>(items[index * comb.step * comb.channels]);
            }
        }
    } else { // checking each index costs as much as a short filter does
        GR_CUDA_UNROLL
        for (int index = 0; index < Most; ++index) {
            values[index] = as_sample<Sample>(
                stored.at(comb.first + index * comb.step, comb.channels, comb.channel));
        }
    }
}

template <int Most, class Sample>
__host__ __device__ inline void
read_unmixed(Sample (&values)[Most], const fir_call<Sample>& call, const item_comb& comb)
{
    if constexpr (std::is_class_v<Sample>) {
        if (call.input == stored_as::floats) {
            read_as<float>(values, call.in, comb);
        } else if (call.input == stored_as::shorts) {
            read_as<int16_t>(values, call.in, comb);
        } else {
            read_as<float2>(values, call.in, comb);
        }
    } else {
        read_as<float>(values, call.in, comb);
    }
}

template <int Most, class Sample, class Load, class Store>
__device__ inline void read_unmixed(Sample (&values)[Most],
                                    const fused_fir_call<Sample, Load, Store>& call,
                                    const item_comb& comb)
{
    const int first = call.in.start + comb.first;
    const auto item_of = [&](int index) { return first + index * comb.step; };
    const auto exists = [&](int index) {
        return static_cast<unsigned>(item_of(index)) < call.in.count;
    };
    const bool all_exist = exists(0) && exists(comb.count - 1);
    decltype(call.input_port.fetch(0)) fetched[Most]{};
    const auto fetch_those = [&](const auto& is_wanted) {
        GR_CUDA_UNROLL
        for (int index = 0; index < Most; ++index) {
            if (is_wanted(index)) {
                fetched[index] = call.input_port.fetch(item_of(index));
            }
        }
    };
    all_exist ? fetch_those([&](int index) { return index < comb.count; })
              : fetch_those(exists);
    GR_CUDA_UNROLL
    for (int index = 0; index < Most; ++index) {
        values[index] = call.input_port.finish(fetched[index], item_of(index));
    }
    if (!all_exist) {
        GR_CUDA_UNROLL
        for (int index = 0; index < Most; ++index) {
            values[index] = exists(index) ? values[index] : Sample{};
        }
    }
}

//! Reads the first of \p values, mixed if the call asks for it.
template <int Most, class Sample, class Call>
__host__ __device__ inline void
read_items(Sample (&values)[Most], const Call& call, const item_comb& comb)
{
    read_unmixed(values, call, comb);
    if constexpr (std::is_class_v<Sample>) {
        if (call.mixes) {
            constexpr int most_products = 10; // between exact phasors
            const float2 turn = phasor(call.mixer.step * comb.step);
            float2 mixer{};
            GR_CUDA_UNROLL
            for (int index = 0; index < Most; ++index) {
                const int item = call.in.start + comb.first + index * comb.step;
                mixer = index % most_products == 0 ? phasor(call.mixer.at(item))
                                                   : times(mixer, turn);
                values[index] = times(values[index], mixer);
            }
        }
    }
}

} // namespace gr::cuda::dsp
