// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/loops/timing_detector.h"

namespace gr::cuda::dsp {

//! A clock with any detector. It ticks for each of that one's inputs, and each output.
template <class Value>
struct symbol_clock : clock_loop {
    using value = Value;

    struct state : clock_time {
        float period;  //!< of this symbol
        float average; //!< of late
        float error;
        typename timing_detector<Value>::samples seen;
    };

    filter_rows slopes;
    timing_detector<Value> detector;
    loop_gains gains;
    float detector_gain;
    float nominal;
    float deviation;  //!< the most, of the average period
    int ticks;        //!< in a symbol
    float tick_share; //!< 1 / ticks
    int ticks_per_input;
    int ticks_per_output;

    template <class Input>
    __host__ __device__ clock_output<Value> step(state& now, Input& in) const
    {
        const Value x = in.filter(filters, filters.nearest(now.fraction), now.position);
        bool is_due = is_multiple(now.tick, ticks_per_output);
        if (is_multiple(now.tick, ticks_per_input)) {
            detector.take(now.seen, x);
        }
        if (now.tick == 0) {
            now.error = finite_or_zero(detector.error(now.seen, extra_input(now, in)));
            now.average = clamped(now.average + gains.beta * now.error,
                                  nominal - deviation,
                                  nominal + deviation);
            const float period = now.average + gains.alpha * now.error;
            now.period = bounded(period > 0 ? period : now.average, nominal);
        }
        const clock_time before = now;
        now.move(now.period * tick_share);
        now.tick = now.tick + 1 < ticks ? now.tick + 1 : 0;
        const auto moved = static_cast<int>(now.position - before.position);
        if (const loop_hint* hint = in.hint(before.position, 1, moved + 1)) {
            const int gap = hint->place + 1 - in.place_of(before.position);
            const float leap = static_cast<float>(gap) + hint->value - before.fraction;
            now = { { before.position, before.fraction, 0 }, leap, hint->period, 0, {} };
            now.move(leap);
            is_due = ticks_per_output == 1;
        }
        return { { x, { now.error, now.period, now.average } }, is_due };
    }

    template <class Run>
    __host__ __device__ void with_constants(const Run& run) const
    {
        for_constant<detector_kinds>(static_cast<int>(detector.kind), [&](auto kind) {
            constexpr auto fixed_kind = static_cast<detector_kind>(decltype(kind)::value);
            constexpr int inputs = inputs_per_symbol(fixed_kind);
            if (ticks == inputs) {
                symbol_clock fixed = *this;
                fixed.detector.kind = fixed_kind;
                fixed.ticks = inputs;
                fixed.tick_share = 1.0F / inputs;
                fixed.ticks_per_input = 1;
                run(fixed, std::integral_constant<int, inputs>{});
            }
        });
    }

    __host__ __device__ float period(const state& now) const
    {
        return bounded(now.average, nominal);
    }

    double memory() const { return nominal * true_gains().memory(); }

    __host__ __device__ bool agree(const state& a, const state& b) const
    {
        return true_gains().frequencies_agree(a.average, b.average, tolerance());
    }

    __host__ __device__ static float& frequency_of(state& now) { return now.average; }

    __host__ __device__ float noticeable_frequency() const
    {
        return true_gains().frequency_for(slight_error(nominal));
    }

private:
    __host__ __device__ static bool is_multiple(int tick, int of)
    {
        return tick == 0 || of == 1 || (tick > 1 && tick >= of && tick % of == 0);
    }

    __host__ __device__ loop_gains true_gains() const
    {
        return { gains.alpha * detector_gain, gains.beta * detector_gain };
    }

    template <class Input>
    __host__ __device__ Value extra_input(const state& now, const Input& in) const
    {
        const bool looks_ahead = detector.kind == detector_kind::early_late;
        if (!looks_ahead && !needs_slope(detector.kind)) {
            return {};
        }
        clock_time when = now;
        if (looks_ahead) {
            when.move(now.period / 2);
        }
        return in.filter(looks_ahead ? filters : slopes,
                         filters.nearest(when.fraction),
                         when.position);
    }
};

//! Mueller and Müller's clock, which ticks once for each symbol.
template <class Value>
struct mueller_muller_clock : clock_loop {
    using value = Value;

    struct state : clock_time {
        float omega; //!< the period
        Value x[3];  //!< the newest first
    };

    loop_gains gains;
    float nominal;
    float relative_limit; //!< of omega

    template <class Input>
    __host__ __device__ clock_output<Value> step(state& now, const Input& in) const
    {
        push(now.x, in.filter(filters, filters.nearest(now.fraction), now.position));
        const float error = finite_or_zero(detect(now.x));
        now.omega = nominal + clipped(now.omega + gains.beta * error - nominal,
                                      relative_limit * nominal);
        now.move(bounded(now.omega + gains.alpha * error, nominal));
        return { { now.x[0], { error } }, true };
    }

    __host__ __device__ float period(const state& now) const
    {
        return bounded(now.omega, nominal);
    }

    double memory() const { return nominal * true_gains().memory(); }

    __host__ __device__ bool agree(const state& a, const state& b) const
    {
        return true_gains().frequencies_agree(a.omega, b.omega, tolerance());
    }

    __host__ __device__ static float& frequency_of(state& now) { return now.omega; }

    __host__ __device__ float noticeable_frequency() const
    {
        return true_gains().frequency_for(slight_error(nominal));
    }

private:
    //! The detector gives about 2 for an error of a symbol.
    __host__ __device__ loop_gains true_gains() const
    {
        return { gains.alpha * 2 / nominal, gains.beta * 2 / nominal };
    }

    __host__ __device__ static float detect(const Value (&x)[3])
    {
        if constexpr (std::is_class_v<Value>) {
            const auto bits = [](float2 z) {
                return float2{ z.x > 0 ? 1.0F : 0, z.y > 0 ? 1.0F : 0 };
            };
            return clipped(dot(minus(x[0], x[2]), bits(x[1])) -
                               dot(minus(bits(x[0]), bits(x[2])), x[1]),
                           1);
        } else {
            using detector = timing_detector<float>;
            return detector::signs_of(x[1]) * x[0] - detector::signs_of(x[0]) * x[1];
        }
    }
};

/*!
 * A clock that picks among matched filters by the slope of their output. It ticks for
 * each output, and these are one item apart. Its rates are in filters.
 */
template <class Value>
struct filterbank_clock : clock_loop {
    using value = Value;

    struct state : clock_time {
        float rate;
        float error;
        Value first;   //!< of this symbol's outputs
        uint32_t told; //!< the position before which it has looked for hints
    };

    filter_rows slopes;
    loop_gains gains;
    int items;       //!< the whole ones in a symbol
    int ticks;       //!< in a symbol
    float base_rate; //!< which each tick adds besides the state's
    float most_rate;

    template <class Input>
    __host__ __device__ clock_output<Value> step(state& now, Input& in) const
    {
        const auto steps = static_cast<float>(filters.steps);
        if (now.tick == 0) {
            take_hint(now, in);
        }
        now.move(0);
        const int row = static_cast<int>(fminf(now.fraction * steps, steps - 1));
        const Value y = in.filter(filters, row, now.position + now.tick);
        now.first = now.tick == 0 ? y : now.first;
        now.fraction += (base_rate + now.rate) / steps;
        const clock_output<Value> output{
            { y, { now.error, now.rate, now.fraction * steps } }, true
        };
        if (++now.tick == ticks) {
            const float error = dot(now.first, in.filter(slopes, row, now.position));
            correct(now, finite_or_zero(std::is_class_v<Value> ? error / 2 : error));
        }
        return output;
    }

    __host__ __device__ float period(const state& now) const
    {
        const float drift = static_cast<float>(ticks) * (base_rate + now.rate) +
                            static_cast<float>(items) * now.rate;
        return bounded(static_cast<float>(items) +
                           drift / static_cast<float>(filters.steps),
                       static_cast<float>(items));
    }

    double memory() const { return items * true_gains().memory(); }

    __host__ __device__ bool agree(const state& a, const state& b) const
    {
        return true_gains().frequencies_agree(period(a), period(b), tolerance());
    }

    __host__ __device__ static float& frequency_of(state& now) { return now.rate; }

    __host__ __device__ float noticeable_frequency() const
    {
        return true_gains().frequency_for(slight_error(items)) * filters.steps /
               (items + ticks);
    }

private:
    //! An error of one item gives about 0.5, which each item of the symbol applies.
    __host__ __device__ loop_gains true_gains() const
    {
        const float scale = 0.5F * static_cast<float>(items) / filters.steps;
        return { gains.alpha * scale, gains.beta * scale * (items + ticks) };
    }

    template <class Input>
    __host__ __device__ void take_hint(state& now, Input& in) const
    {
        const auto first = static_cast<int>(now.told - now.position);
        now.told = now.position + items;
        if (const loop_hint* hint =
                in.hint(now.position, first < -4 ? 0 : first, items - 1)) {
            now.fraction =
                hint->value + static_cast<float>(hint->place - in.place_of(now.position));
        }
    }

    //! The loop filter runs once for each item of the symbol, on the same error.
    __host__ __device__ void correct(state& now, float error) const
    {
        const auto count = static_cast<float>(items);
        const float rise = gains.beta * error * count;
        const float shift =
            count * (now.rate + gains.alpha * error) + rise * (count + 1) / 2;
        now.fraction += clipped(shift / static_cast<float>(filters.steps), count / 2);
        now.rate = clipped(now.rate + rise, most_rate);
        now.error = error;
        now.position += items;
        now.tick = 0;
    }
};

} // namespace gr::cuda::dsp
