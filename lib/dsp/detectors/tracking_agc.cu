// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/detectors/tracking_agc.h"

#include "dsp/loops/loop_engine.cuh"
#include "dsp/loops/sample_walk.cuh"

namespace gr::cuda::dsp {

//! A sample_walk whose loop looks ahead to begin, and counts its place within a stride.
struct strided_walk : sample_walk {
    using state = tracking_agc::state;

    __host__ __device__ static unsigned advance(const tracking_agc& loop,
                                                const loop_call& call,
                                                const loop_span& span,
                                                state& now)
    {
        if (!now.has_begun) {
            loop.begin(
                now, static_cast<const float2*>(call.in) + span.channel, call.channels);
            guess(loop, call, now, span.from);
        }
        return sample_walk::advance(loop, call, span, now);
    }

    __host__ __device__ static void
    guess(const tracking_agc& loop, const loop_call& /*call*/, state& now, unsigned place)
    {
        now.wait = place <= now.wait
                       ? now.wait - place
                       : loop.stride - 1 - (place - now.wait - 1) % loop.stride;
    }
};

template class loop_engine<tracking_agc>;

} // namespace gr::cuda::dsp
