// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/loops/clock_loop.h"
#include "dsp/loops/loop_span.cuh"

/*
 * For a loop that finds its own places in the input. It derives from clock_loop, its
 * state from clock_time, and it has
 *   value
 *   period(state)         its present guess of a symbol's time, in items
 *   step(state&, input&)  one tick, which returns a clock_output
 * Its agree() need not compare the times.
 */
namespace gr::cuda::dsp {

//! One channel's input and the hints, as a tick sees them.
template <class Value>
class clock_input
{
public:
    __host__ __device__ clock_input(const loop_call& call,
                                    unsigned channel,
                                    const clock_time& now)
        : d_call(call),
          d_in(static_cast<const Value*>(call.in) + channel),
          d_stride(call.channels)
    {
        seek_hint(call.first_hint(place_of(now.position) - hint_reach));
    }

    __host__ __device__ int place_of(uint32_t position) const
    {
        return static_cast<int>(position - d_call.origin);
    }

    //! Filters the items from \p position on. No loop, however wild, reads past the call.
    __host__ __device__ Value filter(const filter_rows& rows,
                                     int row,
                                     uint32_t position) const
    {
        const int last = d_call.available - rows.groups * filter_rows::group;
        const Value* x = at(most_of_two(least_of_two(place_of(position), last), 0));
        const float4* taps =
            rows.taps + most_of_two(least_of_two(row, rows.steps), 0) * rows.groups * 2;
        Value sum = dot_group(x, taps);
        GR_CUDA_NO_UNROLL
        for (int group = 1; group < rows.groups; ++group) {
            sum = plus(
                sum,
                dot_group(x + group * filter_rows::group * d_stride, taps + 2 * group));
        }
        return sum;
    }

    //! The first hint from \p first to \p last items after \p position, or null.
    __host__ __device__ const loop_hint* hint(uint32_t position, int first, int last)
    {
        const int place = place_of(position);
        if (d_hint_place > place + last) {
            return nullptr;
        }
        while (d_hint_place < place - hint_reach) {
            seek_hint(d_hint + 1);
        }
        for (unsigned index = d_hint;
             index < d_call.hint_count && d_call.hints[index].place <= place + last;
             ++index) {
            if (d_call.hints[index].place >= place + first) {
                return d_call.hints + index;
            }
        }
        return nullptr;
    }

    __host__ __device__ void ask_ahead(uint32_t position, int items) const
    {
        const int place = most_of_two(place_of(position) + items, 0);
        // One sector has four items of a lone channel, but only one of many.
        const int rows = d_call.channels == 1 ? 1 : 3;
        for (int row = 0; row < rows; ++row) {
            prefetch(at(least_of_two(place + row, d_call.available - 1)));
        }
    }

private:
    //! How far behind its position a loop may look for a hint.
    static constexpr int hint_reach = 4;

    __host__ __device__ const Value* at(int place) const
    {
        return d_in + place * d_stride;
    }

    //! All loads come first: a tick is a chain of waits, and these then make only one.
    __host__ __device__ Value dot_group(const Value* x, const float4* taps) const
    {
        const float4 first = read_only(taps);
        const float4 last = read_only(taps + 1);
        Value items[filter_rows::group];
        GR_CUDA_UNROLL
        for (Value& item : items) {
            item = read_only(x);
            x += d_stride;
        }
        const auto pair = [&](int index, float tap, float next_tap) {
            return add_product(times(items[index], tap), items[index + 1], next_tap);
        };
        return plus(plus(pair(0, first.x, first.y), pair(2, first.z, first.w)),
                    plus(pair(4, last.x, last.y), pair(6, last.z, last.w)));
    }

    __host__ __device__ void seek_hint(unsigned index)
    {
        d_hint = index;
        d_hint_place = index < d_call.hint_count ? d_call.hints[index].place : INT_MAX;
    }

    const loop_call& d_call;
    const Value* d_in;
    ptrdiff_t d_stride;
    unsigned d_hint = 0;
    int d_hint_place = 0;
};

/*!
 * A chunk has the ticks whose times lie in it. So its symbols need no renumbering: where
 * two clocks put a tick on either side of a join, that join fails and is repaired.
 */
struct clock_walk {
    template <class Loop, class State>
    __host__ __device__ static unsigned
    advance(const Loop loop, const loop_call call, const loop_span& span, State& kept)
    {
        State now = kept;
        clock_input<typename Loop::value> input(call, span.channel, now);
        const int ahead = loop.filters.groups * filter_rows::group + 32;
        const auto is_early = [&] {
            return static_cast<float>(place(call, now) - span.until.place) +
                       now.fraction <
                   span.until.fraction;
        };
        unsigned made = 0;
        GR_CUDA_NO_UNROLL
        while (is_early() && made < span.most_outputs) {
            input.ask_ahead(now.position, ahead);
            if (const auto output = loop.step(now, input); output.is_due) {
                store_output(call, span.first_output + made++, span.channel, output);
            }
        }
        kept = now;
        return made;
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
        jump(loop, now, most_of_two(until - place(call, now), 0));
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
