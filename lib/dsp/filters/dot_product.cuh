// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/filters/fir_input.h"

namespace gr::cuda::dsp {

//! The reduction that gives each output of a FIR filter.
template <class Sample, class Tap, class Call = fir_call<Sample>>
struct dot_product {
    using partial = Sample;
    struct place {
        const Tap* taps;
        int first_item;
        unsigned channel;
    };
    Call call;
    const Tap* rows;
    unsigned length;
    fir_shape shape;

    template <class Load, class Store>
    __device__ dot_product<Sample, Tap, fused_fir_call<Sample, Load, Store>>
    through(const Load& load, const Store& store) const
    {
        return { call.through(load, store), rows, length, shape };
    }

    __host__ __device__ place locate(unsigned value) const
    {
        const unsigned output = call.first_phase + value / shape.channels;
        return { rows + output % shape.interpolation * length,
                 static_cast<int>(shape.start_of(output)),
                 value % shape.channels };
    }
    __host__ __device__ partial term(const place& at, unsigned tap) const
    {
        Sample value[1];
        read_items(
            value,
            call,
            { static_cast<int>(at.first_item + tap), 0, 1, shape.channels, at.channel });
        return times(value[0], at.taps[tap]);
    }
    __host__ __device__ partial merge(partial a, partial b) const
    {
        return rounded_sum(a, b);
    }
    __host__ __device__ void store(unsigned value, partial sum) const
    {
        call.store(value, sum);
    }
};

} // namespace gr::cuda::dsp
