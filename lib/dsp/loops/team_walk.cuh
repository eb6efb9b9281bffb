// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/loops/sample_walk.cuh"
#include "dsp/loops/team.h"

/*
 * For a loop that makes an output for each input, with a team of threads that take turns.
 * Each member reads its own turn's input, and writes that output. The loop has
 *   steps(state&, input, turns)   which gives the member's loop_output, if it had a turn
 *   state::turn                   the member that is next
 * All members must keep the same values in whatever the engine decides by.
 */
namespace gr::cuda::dsp {

struct team_walk : sample_walk {
    template <class Loop, class State>
    __host__ __device__ static unsigned
    advance(const Loop loop, const loop_call call, const loop_span& span, State& now)
    {
        using input = typename Loop::input;
        const int count = span.items();
        const input* in = static_cast<const input*>(call.in) + span.channel;
        const auto address = [&](int index) {
            return in + (span.from + lesser(larger(index, 0), count - 1)) * call.channels;
        };
        int own = team_member<Loop::team>() - now.turn; // of the span's items
        GR_CUDA_NO_UNROLL
        for (int done = 0; done < count; own += Loop::team) {
            const input x = read_only(address(own));
            prefetch_near(address(own + Loop::team));
            const int turns = lesser<int>(count - done, Loop::team - now.turn);
            const auto output = loop.steps(now, x, turns);
            if (own >= 0 && own < count) {
                store_output(call, span.first_output + own, span.channel, output);
            }
            done += turns;
        }
        finish_near_prefetches();
        return count;
    }
};

} // namespace gr::cuda::dsp
