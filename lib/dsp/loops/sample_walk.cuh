// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/loops/loop_span.cuh"

#include <type_traits>

/*
 * For a loop that makes an output for each input. It has
 *   input, output
 *   step(state&, input)   which returns a loop_output
 *   nudge(state&)         unless it always forgets
 *   take_hint(state&, h)  if any tag gives it its phase
 */
namespace gr::cuda::dsp {

template <class Loop, class = void>
constexpr bool takes_hints = false;
template <class Loop>
constexpr bool takes_hints<Loop, std::void_t<decltype(&Loop::take_hint)>> = true;

struct sample_walk {
    template <class Loop, class State>
    __host__ __device__ static unsigned
    advance(const Loop loop, const loop_call call, const loop_span& span, State& kept)
    {
        const int count = span.items();
        const int until = span.from + count;
        State now = kept;
        unsigned hint = takes_hints<Loop> ? call.first_hint(span.from) : call.hint_count;
        for (int from = span.from; from < until;) {
            if constexpr (takes_hints<Loop>) {
                for (; hint < call.hint_count && call.hints[hint].place == from; ++hint) {
                    loop.take_hint(now, call.hints[hint]);
                }
            }
            const int stop =
                hint < call.hint_count ? lesser(call.hints[hint].place, until) : until;
            run(loop, call, span, from, stop, now);
            from = stop;
        }
        kept = now;
        return count;
    }

    template <class Loop, class State>
    __host__ __device__ static void guess(const Loop&, const loop_call&, State&, int)
    {
    }

    template <class Loop, class State>
    __host__ __device__ static void nudge(const Loop& loop, State& now)
    {
        loop.nudge(now);
    }

    template <class Loop, class State>
    __host__ __device__ static bool
    agree(const Loop& loop, const State& a, const State& b)
    {
        return loop.agree(a, b);
    }

    template <class State>
    __host__ __device__ static int place(const loop_call&, const State&)
    {
        return 0;
    }

    template <class State>
    __host__ __device__ static bool is_before(const loop_call&, const State&, input_time)
    {
        return true;
    }

private:
    //! The next batch is on its way from memory while the loop steps through this one.
    template <class Loop, class State>
    __host__ __device__ static void run(const Loop& loop,
                                        const loop_call& call,
                                        const loop_span& span,
                                        int from,
                                        int until,
                                        State& now)
    {
        using input = typename Loop::input;
        constexpr int batch = 8;
        const input* in = static_cast<const input*>(call.in) + span.channel;
        const auto address = [&](int place) {
            return in + lesser(place, until - 1) * call.channels;
        };
        const auto emit = [&](int index, const auto& output) {
            store_output(call,
                         span.first_output + (from + index - span.from),
                         span.channel,
                         output);
        };
        input next[batch];
        GR_CUDA_UNROLL
        for (int index = 0; index < batch; ++index) {
            next[index] = read_only(address(from + index));
        }
        GR_CUDA_NO_UNROLL
        for (; from + batch <= until; from += batch) {
            input values[batch];
            GR_CUDA_UNROLL
            for (int index = 0; index < batch; ++index) {
                values[index] = next[index];
                next[index] = read_only(address(from + batch + index));
            }
            prefetch(address(from + 8 * batch));
            prefetch(address(from + 8 * batch + batch / 2));
            GR_CUDA_UNROLL
            for (int index = 0; index < batch; ++index) {
                emit(index, loop.step(now, values[index]));
            }
        }
        GR_CUDA_NO_UNROLL
        for (; from < until; ++from) {
            emit(0, loop.step(now, read_only(address(from))));
        }
    }
};

} // namespace gr::cuda::dsp
