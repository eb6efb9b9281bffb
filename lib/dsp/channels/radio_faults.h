// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/numbers.h"
#include "dsp/common/phase.h"
#include "dsp/pointwise/pointwise.h"

namespace gr::cuda::dsp {

//! What a radio's front end does to a sample, in the order of the members.
struct radio_faults {
    phase_ramp tuning; //!< taken off before the rest, and put back after
    float2 third_order;
    float2 second_order;
    float2 real_axis; //!< where an input of 1 goes. The imaginary axis stays.
    float2 offset;

    //! \p jitter is an angle in radians for each sample, by which it is turned first.
    void apply(const float2* in,
               const float* jitter,
               float2* out,
               unsigned count,
               cudaStream_t stream) const;
};

//! Turns each sample by the ramp, and adds complex Gaussian noise.
struct offset_and_noise {
    phase_ramp ramp;
    float deviation; //!< of each part
    uint64_t seed;
    uint64_t first; //!< the number of the first sample's noise, as generate() counts

    void apply(const float2* in, float2* out, unsigned count, cudaStream_t stream) const;
};

} // namespace gr::cuda::dsp
