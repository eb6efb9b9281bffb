// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/quick_math.h"
#include "dsp/loops/loop.h"

namespace gr::cuda::dsp {

constexpr float full_turn = 6.28318531F;

//! \p radians, less the nearest whole multiple of \p period.
__host__ __device__ inline float wrapped(float radians, float period = full_turn)
{
    constexpr float rounder = 0x1.8p23F; // a sum with it has no fraction
    return radians - period * (radians * (1 / period) + rounder - rounder);
}

struct carrier_state {
    float phase; //!< from -π to π
    float frequency;
};

//! An oscillator that a second-order loop filter steers.
struct carrier_loop : basic_loop {
    using walk = sample_walk;
    using input = float2;

    //! For a join, in radians.
    static constexpr float tolerance = 1e-4F;

    loop_gains gains;
    float least_frequency;
    float most_frequency;

    __host__ __device__ void steer(carrier_state& now, float error) const
    {
        const float frequency = now.frequency + gains.beta * error;
        now.phase = wrapped(now.phase + frequency + gains.alpha * error);
        now.frequency = limited(frequency);
    }

    __host__ __device__ float limited(float frequency) const
    {
        return frequency > most_frequency ? most_frequency
                                          : fmaxf(frequency, least_frequency);
    }

    double memory() const { return gains.memory(); }

    __host__ __device__ static void nudge(carrier_state& now) { now.phase += 0.1F; }

    __host__ __device__ static float& frequency_of(carrier_state& now)
    {
        return now.frequency;
    }

    __host__ __device__ float noticeable_frequency() const
    {
        return gains.frequency_for(0.1F);
    }

    //! Whether they agree but for whole multiples of \p period in phase.
    __host__ __device__ bool
    in_step(const carrier_state& a, const carrier_state& b, float period) const
    {
        return fabsf(wrapped(a.phase - b.phase, period)) <= tolerance &&
               gains.frequencies_agree(a.frequency, b.frequency, tolerance);
    }

    __host__ __device__ static float radians_of(exact_turn by)
    {
        return static_cast<float>(static_cast<int32_t>(by)) * (0x1p-32F * full_turn);
    }
};

//! Takes the carrier off PSK. It locks as well at any of `order` phases.
struct costas_loop : carrier_loop {
    using output = float2;

    struct state : carrier_state {
        float error;
    };

    unsigned order; //!< 2, 4 or 8
    bool uses_snr;
    float noise_power;

    __host__ __device__ loop_output<float2> step(state& now, float2 x) const
    {
        const float2 y = times(x, conjugate(quick_phasor(now.phase)));
        now.error = clipped(detect(y), 1);
        steer(now, now.error);
        return { y, { now.frequency, now.phase, now.error } };
    }

    __host__ __device__ static void take_hint(state& now, const loop_hint& hint)
    {
        now.phase = wrapped(hint.value);
    }

    __host__ __device__ bool agree(const state& a, const state& b) const
    {
        return in_step(a, b, full_turn / symmetry());
    }

    __host__ __device__ exact_turn turn_between(const state& from, const state& to) const
    {
        const float steps = (to.phase - from.phase) * symmetry() / full_turn;
        return saturated<int>(steps) * (0x80000000U / symmetry() * 2);
    }

    __host__ __device__ static void rotate(state& now, exact_turn by)
    {
        now.phase = wrapped(now.phase + radians_of(by));
    }

private:
    //! The soft decisions of 8-PSK treat the axes otherwise than the diagonals.
    __host__ __device__ unsigned symmetry() const
    {
        return uses_snr && order == 8 ? 4 : order;
    }

    __host__ __device__ float detect(float2 y) const
    {
        float2 decision{ y.x > 0 ? 1.0F : -1.0F, y.y > 0 ? 1.0F : -1.0F };
        if (uses_snr) {
            decision = soft_decision(times(y, power_of(y) / noise_power));
        } else if (order == 2) {
            decision.x = y.x;
        }
        // The points of 8-PSK lie at odd multiples of π/8, whose tangent this is.
        const float minor = order == 8 ? 0.414213562F : 1;
        const bool is_flat = fabsf(y.x) >= fabsf(y.y);
        return decision.x * y.y * (is_flat ? 1 : minor) -
               (order == 2 ? 0 : decision.y * y.x * (is_flat ? minor : 1));
    }

    //! tanh, in the 256 steps from -2 to 2 of GNU Radio's table.
    __host__ __device__ static float stepped_tanh(float x)
    {
        const float step = fminf(floorf(128 + 64 * x), 255);
        const float rise = flushed_exp(step * (8.0F / 255) - 4);
        return x > 2 ? 1 : x <= -2 ? -1 : flushed_quotient(rise - 1, rise + 1);
    }

    __host__ __device__ static float2 soft_decision(float2 z)
    {
        return { stepped_tanh(z.x), stepped_tanh(z.y) };
    }
};

enum class pll_output { baseband, carrier, frequency };

//! Locks to a tone.
template <pll_output Gives>
struct phase_locked_loop : carrier_loop {
    using output = std::conditional_t<Gives == pll_output::frequency, float, float2>;

    struct state : carrier_state {
        float lock; //!< the smoothed part of the input that is in phase
    };

    bool squelches;
    float lock_threshold;

    __host__ __device__ loop_output<output> step(state& now, float2 x) const
    {
        const carrier_state before = now;
        steer(now, finite_or_zero(wrapped(angle_of(x) - now.phase)));
        if constexpr (Gives == pll_output::frequency) {
            return { before.frequency, {} };
        } else if constexpr (Gives == pll_output::carrier) {
            return { quick_phasor(before.phase), {} };
        } else {
            const float2 y = times(x, conjugate(quick_phasor(before.phase)));
            now.lock += gains.alpha * (clipped(y.x, 0x1p120F) - now.lock);
            return { squelches && !is_locked(now) ? float2{} : y, {} };
        }
    }

    static constexpr bool forgets_on_noise = true;

    __host__ __device__ void lift_limits()
    {
        least_frequency = -INFINITY;
        most_frequency = INFINITY;
    }

    //! Its detector is linear all round, so it forgets a small nudge even on noise.
    __host__ __device__ static void nudge(state& now) { now.phase += 2.5F; }

    __host__ __device__ bool is_locked(const state& now) const
    {
        return fabsf(now.lock) > lock_threshold;
    }

    __host__ __device__ bool agree(const state& a, const state& b) const
    {
        return in_step(a, b, full_turn) &&
               (!squelches || fabsf(a.lock - b.lock) <=
                                  tolerance * fmaxf(fabsf(a.lock), lock_threshold));
    }
};

} // namespace gr::cuda::dsp
