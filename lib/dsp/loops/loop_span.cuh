// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"
#include "dsp/common/launch.cuh"
#include "dsp/common/prefetch.cuh"
#include "dsp/loops/loop.h"

#include <climits>

/*
 * A walk takes a loop through its input for the engine. It has
 *   advance(loop, call, span, state&)   runs the span, and returns its count of outputs
 *   guess(loop, call, state&, place)    makes the call's first state into one for there
 *   nudge(loop, state&)                 disturbs a state, but not out of lock
 *   agree(loop, a, b)                   see loop.h
 *   place(call, state)                  where a clock is
 *   is_before(call, state, time)        and whether that is before the time
 */
namespace gr::cuda::dsp {

//! A stretch of one channel, for one thread.
struct loop_span {
    static constexpr unsigned unwritten = 1U << 31; //!< beyond any room

    unsigned channel;
    int from; //!< a clock ignores this, and goes on from its state's time
    input_time until;
    unsigned first_output = unwritten;
    unsigned most_outputs = INT_MAX;
    bool ends_symbol = true; //!< so a clock may go beyond `until`

    //! For a loop that makes an output for each input.
    __host__ __device__ int items() const
    {
        return lesser(until.place - from, static_cast<int>(most_outputs));
    }
};

//! Writes output \p index of \p channel, if there is room for it.
template <class Value>
__host__ __device__ void store_output(const loop_call& call,
                                      unsigned index,
                                      unsigned channel,
                                      const loop_output<Value>& output)
{
    const unsigned cell = index * call.channels + channel;
    if (index < call.room) {
        static_cast<Value*>(call.out)[cell] = output.value;
    }
    GR_CUDA_UNROLL
    for (unsigned side = 0; side < most_side_outputs; ++side) {
        if (index < call.room && call.side_outputs[side] != nullptr) {
            call.side_outputs[side][cell] = output.sides[side];
        }
    }
}

} // namespace gr::cuda::dsp
