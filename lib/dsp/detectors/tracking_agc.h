// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/loops/gain_loops.h"

#include <cfloat>

namespace gr::cuda::dsp {

struct strided_walk;

/*!
 * A gain that starts as the one that suits the first few items. At every `stride`'th item
 * after those, it moves towards the one that suits that item.
 */
struct tracking_agc : basic_loop {
    using walk = strided_walk;
    using input = float2;
    using output = float2;
    static constexpr bool always_forgets = true;

    //! The first gain is from so many strides. A call must be a multiple of them.
    static constexpr unsigned first_strides = 4;

    struct state {
        float gain;
        unsigned wait; //!< items before the next update
        bool has_begun;
    };

    float attack_rate;
    float decay_rate;
    float reference;
    float max_gain;
    unsigned stride;

    __host__ __device__ loop_output<float2> step(state& now, float2 x) const
    {
        const float level = level_of(x);
        const float wanted = level > 0 ? flushed_quotient(reference, level) : 0;
        const float rate = level > 0 && wanted <= now.gain ? attack_rate : decay_rate;
        const float gain = limited(now.gain * (1 - rate) + wanted * rate);
        now.gain = now.wait == 0 ? gain : now.gain;
        now.wait = (now.wait == 0 ? stride : now.wait) - 1;
        return { times(x, now.gain), {} };
    }

    //! \p first is the stream's first item, and the next are \p channels apart.
    __host__ __device__ void
    begin(state& now, const float2* first, unsigned channels) const
    {
        const unsigned items = first_strides * stride;
        float sum = 0;
        for (unsigned item = 0; item < items; ++item) {
            sum += level_of(first[item * channels]);
        }
        const float unlimited = sum > 0 ? reference * (static_cast<float>(items) / sum)
                                : max_gain > 0 ? max_gain
                                               : now.gain;
        now = { limited(unlimited), items, true };
    }

    //! Noise keeps both rates busy.
    double memory() const
    {
        return 12.0 * stride / std::sqrt(double{ attack_rate } * decay_rate);
    }

    __host__ __device__ static bool agree(const state& a, const state& b)
    {
        return fabsf(a.gain - b.gain) <= 1e-5F * a.gain + FLT_MIN;
    }

private:
    //! What is not finite counts as silence.
    __host__ __device__ static float level_of(float2 x)
    {
        return finite_or_zero(magnitude_of(x));
    }

    __host__ __device__ float limited(float gain) const
    {
        return clamped(gain, 0, gain_limit(max_gain));
    }
};

} // namespace gr::cuda::dsp
