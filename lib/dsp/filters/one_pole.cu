// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/filters/one_pole.h"

#include "dsp/common/carried_scan.cuh"

#include <cfloat>

namespace gr::cuda::dsp {
namespace {

//! base^(2^bits), far enough for the steps of a tile and for the runs of a call.
struct squarings {
    compensated of_bits[most_run_bits + 1];

    explicit squarings(double base)
    {
        for (compensated& power : of_bits) {
            power = compensated_of(base);
            base *= base;
        }
    }

    __host__ __device__ compensated follow(compensated now,
                                           unsigned bits,
                                           compensated added) const
    {
        return add_product(added, now, of_bits[bits]);
    }
};

struct one_pole_recurrence {
    using state = compensated;
    double pole;
    compensated gain;
    compensated zero_gain;
    const float* in;
    float* out;

    squarings decay(unsigned steps) const { return squarings(std::pow(pole, steps)); }

    __host__ __device__ state drive(unsigned index) const
    {
        return product_term(gain, in[index]);
    }
    __host__ __device__ state result(state now, state before) const
    {
        return add_product(now, before, zero_gain);
    }
    __host__ __device__ void store(unsigned index, state y) const
    {
        // A subnormal state rounds back to itself, so silence would never give zeros.
        out[index] = fabsf(y.high) < FLT_MIN ? 0 : y.high;
    }
};

} // namespace

one_pole::one_pole(unsigned channels) : d_scan(channels) {}

void one_pole::run(const one_pole_taps& taps,
                   const float* in,
                   float* out,
                   unsigned items,
                   cudaStream_t stream)
{
    const one_pole_recurrence recurrence{
        taps.pole, compensated_of(taps.gain), compensated_of(taps.zero_gain), in, out
    };
    d_scan.run(recurrence, items, stream);
}

} // namespace gr::cuda::dsp
