// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/loops/clock_input.cuh"

/*
 * For a loop that finds its own places in the input. It derives from clock_loop, its
 * state from clock_time, and it has
 *   value
 *   period(state)         its present guess of a symbol's time, in items
 *   step(state&, input&)  one tick, which returns a clock_output
 * Its agree() need not compare the times.
 */
namespace gr::cuda::dsp {

/*!
 * A chunk has the symbols whose first ticks lie in it. So they need no renumbering: where
 * two clocks put one on either side of a join, that join fails and is repaired. And a
 * join that is accepted unchecked cannot change which of a symbol's outputs is its first.
 */
struct clock_walk {
    template <class Loop, class State>
    __host__ __device__ static unsigned
    advance(const Loop loop, const loop_call call, const loop_span& given, State& kept)
    {
        const loop_span span = given;
        State now = kept;
        hinted_input<typename Loop::value> input(call, span.channel, now);
        unsigned made = 0;
        const auto tick = [&](const Loop& stepping, auto& from) {
            if (const auto output = stepping.step(now, from); output.is_due) {
                store_output(call, span.first_output + made++, span.channel, output);
            }
        };
        // Far from any hint and from the span's end, a whole symbol needs no check.
        const auto run_symbols = [&](const Loop& fixed, auto ticks) {
            const clock_input<typename Loop::value>& plain = input;
            const int last =
                lesser(span.until.place, input.next_hint(now.position)) - call.reach;
            GR_CUDA_NO_UNROLL
            while (place(call, now) < last && made + ticks.value <= span.most_outputs) {
                plain.ask_ahead(loop.filters, now.position);
                GR_CUDA_UNROLL
                for (int index = 0; index < ticks.value; ++index) {
                    now.tick = index;
                    tick(fixed, plain);
                }
            }
        };
        GR_CUDA_NO_UNROLL
        while (true) {
            if (now.tick == 0) {
                loop.with_constants(run_symbols);
            }
            const bool goes_on =
                is_before(call, now, span.until) || (span.ends_symbol && now.tick != 0);
            if (!goes_on || made >= span.most_outputs) {
                finish_near_prefetches();
                kept = now;
                return made;
            }
            input.ask_ahead(loop.filters, now.position);
            tick(loop, input);
        }
    }

    //! Lets the clock run free up to \p until. A channel that has strayed slips back.
    template <class Loop, class State>
    __host__ __device__ static void
    guess(const Loop& loop, const loop_call& call, State& now, int until)
    {
        const int strayed = place(call, now) - call.nominal;
        if (strayed < -call.slack || strayed > call.slack) {
            jump(loop, now, -strayed);
        }
        jump(loop, now, larger(until - place(call, now), 0));
    }

    template <class Loop, class State>
    __host__ __device__ static void nudge(const Loop& loop, State& now)
    {
        now.move(loop.period(now) / 8);
    }

    template <class Loop, class State>
    __host__ __device__ static bool
    agree(const Loop& loop, const State& a, const State& b)
    {
        const float gap = static_cast<float>(static_cast<int>(a.position - b.position)) +
                          (a.fraction - b.fraction);
        return a.tick == b.tick && fabsf(gap) <= loop.tolerance() && loop.agree(a, b);
    }

    __host__ __device__ static int place(const loop_call& call, const clock_time& now)
    {
        return static_cast<int>(now.position - call.origin);
    }

    __host__ __device__ static bool
    is_before(const loop_call& call, const clock_time& now, input_time time)
    {
        return static_cast<float>(place(call, now) - time.place) + now.fraction <
               time.fraction;
    }

private:
    //! Moves by the whole symbols in \p items.
    template <class Loop, class State>
    __host__ __device__ static void jump(const Loop& loop, State& now, int items)
    {
        constexpr int64_t one_item = 1 << 24;
        const auto period = static_cast<int64_t>(loop.period(now) * one_item);
        if (const int64_t leap = items * one_item / period * period; leap != 0) {
            now.position += static_cast<uint32_t>(leap / one_item);
            now.move(static_cast<float>(leap % one_item) / one_item);
        }
    }
};

} // namespace gr::cuda::dsp
