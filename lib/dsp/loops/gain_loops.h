// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/carried_scan.h"
#include "dsp/common/quick_math.h"
#include "dsp/loops/loop.h"

namespace gr::cuda::dsp {

__host__ __device__ inline float magnitude_of(float x) { return fabsf(x); }
__host__ __device__ inline float magnitude_of(float2 z)
{
    return quick_sqrt(power_of(z));
}

//! A max_gain of 0 or less is no limit.
__host__ __device__ inline float gain_limit(float max_gain)
{
    return max_gain > 0 ? max_gain : 0x1p127F;
}

//! A gain that moves at one rate for a loud output, and at another for a quiet one.
template <class Value>
struct two_rate_agc : basic_loop {
    using walk = sample_walk;
    using input = Value;
    using output = Value;
    static constexpr bool always_forgets = true;

    struct state {
        float gain;
    };

    float attack_rate;
    float decay_rate;
    float reference;
    float max_gain;

    __host__ __device__ loop_output<Value> step(state& now, Value x) const
    {
        const float level = magnitude_of(x);
        const float excess =
            finite_or_zero(level) * fabsf(now.gain) - (level < INFINITY ? reference : 0);
        const bool attacks = (std::is_class_v<Value> ? excess : fabsf(excess)) > now.gain;
        const Value y = times(x, now.gain);
        const float gain = now.gain - excess * (attacks ? attack_rate : decay_rate);
        now.gain = fminf(gain >= 0 ? gain : 1e-4F, gain_limit(max_gain));
        return { y, {} };
    }

    double memory() const { return 14 / std::max(std::abs(double{ decay_rate }), 1e-12); }

    // A slow gain moves little in a chunk, so a loose check would pass a wrong one.
    __host__ __device__ bool agree(const state& a, const state& b) const
    {
        return fabsf(a.gain - b.gain) <= 2e-6F * fabsf(a.gain);
    }
};

/*!
 * A gain that moves at one rate. Each step is a clamped linear map of the gain, and such
 * maps compose, so this is a scan and needs no guess.
 */
template <class Value>
class one_rate_agc
{
public:
    //! gain → (1 - lost) * gain + added, held from `least` to limit(). {} changes
    //! nothing.
    struct gain_map {
        float lost;
        float little_kept; //!< 1 - lost, where that is under a half and so more exact
        float added;
        float least;
        float most;
        bool has_most;

        __host__ __device__ float limit() const
        {
            return has_most ? most : gain_limit(0);
        }

        __host__ __device__ float share_of(float gain) const
        {
            return lost < 0.5F ? gain - lost * gain : little_kept * gain;
        }

        __host__ __device__ float operator()(float gain) const
        {
            return clamped(share_of(gain) + added, least, limit());
        }

        static gain_map constant(float gain) { return { 1, 0, gain, gain, gain, true }; }
    };

    struct parameters {
        float rate;
        float reference;
        float max_gain;
    };

    one_rate_agc(const parameters& given, unsigned channels);

    void run(const void* in, void* out, unsigned items, cudaStream_t stream);

    //! On the device, for each channel: a map of any gain to the present one.
    gain_map* states() const { return d_scan.states(); }

    parameters settings;

private:
    carried_scan<gain_map> d_scan;
};

} // namespace gr::cuda::dsp
