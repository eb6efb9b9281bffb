// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/numbers.h"
#include "dsp/loops/loop_call.h"

#include <algorithm>

/*
 * A feedback loop, for loop_engine, derives from basic_loop and has
 *   state               all that it remembers
 *   walk                how it goes through its input: sample_walk, team_walk or
 *                       clock_walk, whose headers say what they need of its step
 *   memory()            the items after which it has forgotten a wrong state, roughly
 *   agree(a, b)         whether two states give the same outputs, but for its symmetry
 * and perhaps a symmetry. Unless it always forgets, it also has
 *   frequency_of(state&)     what it keeps through silence
 *   noticeable_frequency()   an error in that which would delay its next lock
 * docs/loops.md explains the method.
 */
namespace gr::cuda::dsp {

struct sample_walk;
struct team_walk;
struct clock_walk;

//! A rotation in 2^-32 turns. Sums of these are exact.
using exact_turn = uint32_t;

struct basic_loop {
    //! If so, no join is accepted unchecked, as there is no being out of lock.
    static constexpr bool always_forgets = false;

    //! If so, noise makes it forget a nudge: at the limits of its frequency, or by chance
    //! in time. Its nudged copy then gets lift_limits(), and few warm-ups. Those must be
    //! enough for a faint signal too, so its detector may not depend on the level.
    static constexpr bool forgets_on_noise = false;

    //! Of all channels. More would only wait for each other, and add warm-ups.
    static constexpr unsigned most_chunks = 16384;

    static constexpr unsigned team = 1; //!< the threads that run one chunk
    static constexpr unsigned tile_threads = 32;

    //! The symmetry that takes one state nearest to another.
    template <class State>
    __host__ __device__ exact_turn turn_between(const State& /*from*/,
                                                const State& /*to*/) const
    {
        return 0;
    }

    template <class State>
    __host__ __device__ void rotate(State& /*now*/, exact_turn /*by*/) const
    {
    }
};

//! The gains of a loop filter, for a detector whose slope is 1.
struct loop_gains {
    float alpha; //!< on the phase
    float beta;  //!< on the frequency

    //! The steps in which an error falls to a 160,000th.
    double memory() const
    {
        const double overdamped = beta > 0 ? double{ beta } / alpha : alpha;
        return 12 / std::max(std::min(alpha / 2.0, overdamped), 1e-12);
    }

    //! The error in frequency that moves the phase by about \p phase.
    __host__ __device__ float frequency_for(float phase) const
    {
        return phase * fmaxf(alpha, sqrtf(fabsf(beta)));
    }

    //! Whether going from frequency \p a to \p b moves the phase by under \p tolerance.
    __host__ __device__ bool frequencies_agree(float a, float b, float tolerance) const
    {
        constexpr float rounding = 5e-7F;
        return fabsf(a - b) <= frequency_for(tolerance) + rounding * fabsf(a);
    }
};

//! A loop that takes no notice of a NaN or an infinity goes on afterwards.
__host__ __device__ inline float finite_or_zero(float x)
{
    return fabsf(x) < INFINITY ? x : 0;
}

__host__ __device__ inline float clamped(float x, float least, float most)
{
    return fminf(fmaxf(x, least), most);
}

__host__ __device__ inline float clipped(float x, float limit)
{
    return clamped(finite_or_zero(x), -limit, limit);
}

//! What a step gives for one channel.
template <class Value>
struct loop_output {
    Value value;
    float sides[most_side_outputs];
};

} // namespace gr::cuda::dsp
