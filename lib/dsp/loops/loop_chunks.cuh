// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/loops/chunk_plan.h"
#include "dsp/loops/chunk_tally.h"
#include "dsp/loops/loop_span.cuh"

namespace gr::cuda::dsp {

/*!
 * A call, cut into chunks, as the kernel sees it. A lane is one thread of one channel's
 * team. Each lane has states and records of its own, so a team shares no memory.
 */
template <class Loop>
struct loop_chunks {
    using state = typename Loop::state;
    using walk = typename Loop::walk;

    Loop loop;
    loop_call call;
    chunk_plan plan;
    state* starts;
    state* ends;
    chunk_record* records;

    __host__ __device__ unsigned lanes() const { return call.channels * Loop::team; }

    __host__ __device__ unsigned at(unsigned chunk, unsigned lane) const
    {
        return chunk * lanes() + lane;
    }

    __host__ __device__ int begin_of(unsigned chunk) const
    {
        return lesser(static_cast<int>(chunk) * plan.length, call.end);
    }

    __host__ __device__ static loop_span span_between(int from, int until, unsigned lane)
    {
        return { lane / Loop::team, from, { until } };
    }

    __host__ __device__ loop_span span_of(unsigned chunk, unsigned lane) const
    {
        return span_between(begin_of(chunk), begin_of(chunk + 1), lane);
    }

    //! The kernel's one copy of the loop. Two copies might round differently, and a clock
    //! would then write another count of symbols than it had found.
    __host__ __device__ __noinline__ unsigned advance(loop_span span, state& now) const
    {
        return walk::advance(loop, call, span, now);
    }
};

} // namespace gr::cuda::dsp
