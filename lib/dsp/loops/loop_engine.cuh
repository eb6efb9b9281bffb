// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/tiles.cuh"
#include "dsp/loops/loop_engine.h"
#include "dsp/loops/loop_span.cuh"

namespace gr::cuda::dsp {

//! A call's stages, in order. Each names the function of loop_pass that does it.
enum class loop_stage {
    run_whole,
    speculate,
    check,
    repair,
    judge,
    settle,
    look_up,
    write
};

/*!
 * All stages are one kernel, with one copy of the loop. Two copies might round
 * differently, and a clock would then write another count of symbols than it had found.
 */
template <class Loop>
struct loop_pass {
    using state = typename Loop::state;
    using walk = typename Loop::walk;

    static constexpr unsigned resident_tiles = 1; // registers are plentiful
    //! One warp at most, to spread the few threads over all multiprocessors. Their states
    //! are in shared memory, as a filter's history is too long for registers.
    static constexpr unsigned tile_threads = sizeof(state) <= 1024 ? warp_threads : 8;
    static_assert(tile_threads * sizeof(state) <= usual_tile_bytes);

    Loop loop;
    loop_call call;
    chunk_plan plan;
    state* carried;
    state* starts;
    state* ends;
    chunk_record* records;
    unsigned* last_round; //!< that found a chunk to run again
    loop_outcome* outcome;

    output_lookup lookup{};
    loop_stage stage{};
    unsigned threads = 0;
    unsigned round = 0; //!< from 1
    unsigned run = 0;   //!< the chunks for each thread in that round

    void launch(loop_stage next, unsigned count, cudaStream_t stream)
    {
        stage = next;
        threads = count;
        for_each_tile(*this,
                      (count + tile_threads - 1) / tile_threads,
                      tile_threads * sizeof(state),
                      stream,
                      tile_threads);
    }

    __host__ __device__ void operator()(unsigned tile, void* memory) const
    {
        tile_loop(tile_threads, [&](unsigned lane) {
            if (const unsigned thread = tile * tile_threads + lane; thread < threads) {
                do_stage(thread, static_cast<state*>(memory)[lane]);
            }
        });
    }

private:
    __host__ __device__ void do_stage(unsigned thread, state& now) const
    {
        const unsigned chunk = thread / call.channels;
        const unsigned channel = thread % call.channels;
        switch (stage) {
        case loop_stage::run_whole:
            return run_whole(channel, now);
        case loop_stage::speculate:
            return speculate(chunk, channel, now);
        case loop_stage::check:
            return check(chunk + 1, channel);
        case loop_stage::repair:
            return repair(chunk * run, channel, now);
        case loop_stage::judge:
            return judge(chunk + 1, channel, now);
        case loop_stage::settle:
            return settle(channel, now);
        case loop_stage::look_up:
            return look_up(thread, now);
        case loop_stage::write:
            return write(chunk, channel, now);
        }
    }

    __host__ __device__ __noinline__ unsigned advance(loop_span span, state& now) const
    {
        return walk::advance(loop, call, span, now);
    }

    __host__ __device__ unsigned at(unsigned chunk, unsigned channel) const
    {
        return chunk * call.channels + channel;
    }

    __host__ __device__ int begin_of(unsigned chunk) const
    {
        return least_of_two(static_cast<int>(chunk) * plan.length, call.end);
    }

    __host__ __device__ loop_span span_of(unsigned chunk, unsigned channel) const
    {
        return { channel, begin_of(chunk), { begin_of(chunk + 1) } };
    }

    __host__ __device__ void run_whole(unsigned channel, state& now) const
    {
        now = carried[channel];
        advance({ channel, 0, { call.end }, 0 }, now);
        carried[channel] = now;
    }

    //! Each chunk warms up on the items before it, from a guess. At item 0 that is exact.
    __host__ __device__ void speculate(unsigned chunk, unsigned channel, state& now) const
    {
        const unsigned index = at(chunk, channel);
        if (index == 0) {
            *outcome = { call.room, 0, 0, 0, 0 };
            *last_round = 0;
        }
        loop_span span = span_of(chunk, channel);
        const int warm_up = most_of_two(span.from - plan.warm_up, 0);
        now = carried[channel];
        walk::guess(loop, call, now, warm_up);
        advance({ channel, warm_up, { span.from } }, now);
        starts[index] = now;
        span.first_output = plan.chunks == 1 ? 0 : loop_span::unwritten;
        records[index] = { advance(span, now), 0, 0, join_verdict::joined, false, false };
        ends[index] = now;
    }

    __host__ __device__ void check(unsigned chunk, unsigned channel) const
    {
        // This round's threads may raise last_round meanwhile, but only if they go on.
        if (*last_round + 1 >= round && mend_join(at(chunk, channel))) {
            *last_round = round;
        }
    }

    //! Makes a chunk due, unless it began as the one before it ended. Says if it is due.
    __host__ __device__ bool mend_join(unsigned index) const
    {
        chunk_record& record = records[index];
        const state& before = ends[index - call.channels];
        if (record.verdict == join_verdict::due ||
            !walk::agree(loop, before, starts[index])) {
            starts[index] = before;
            record.verdict = join_verdict::due;
            record.was_repaired = true;
        }
        return record.verdict == join_verdict::due;
    }

    //! Runs the due chunks of one run again, and those that this makes due.
    __host__ __device__ void repair(unsigned first, unsigned channel, state& now) const
    {
        const unsigned last = first + run < plan.chunks ? first + run : plan.chunks;
        for (unsigned chunk = first; *last_round == round; ++chunk) {
            while (chunk < last &&
                   records[at(chunk, channel)].verdict != join_verdict::due) {
                ++chunk;
            }
            if (chunk >= last) {
                return;
            }
            const unsigned index = at(chunk, channel);
            now = starts[index];
            records[index].made = advance(span_of(chunk, channel), now);
            records[index].verdict = join_verdict::joined;
            ends[index] = now;
            if (chunk + 1 < last) {
                mend_join(index + call.channels);
            }
        }
    }

    __host__ __device__ void judge(unsigned chunk, unsigned channel, state& now) const
    {
        const unsigned index = at(chunk, channel);
        const state& before = ends[index - call.channels];
        chunk_record& record = records[index];
        record.rotation = loop.turn_between(starts[index], before);
        record.follows_hint = call.has_hint(begin_of(chunk - 1), begin_of(chunk));
        if (!walk::agree(loop, before, starts[index])) {
            record.verdict = is_locked_before(chunk, channel, now)
                                 ? join_verdict::cut
                                 : join_verdict::unchecked;
        }
    }

    /*!
     * Whether the loop forgets a nudge here. If it does, only the guess was too far off,
     * as after a long sweep, and the next call will have a better one.
     */
    __host__ __device__ bool
    is_locked_before(unsigned chunk, unsigned channel, state& now) const
    {
        if constexpr (Loop::always_forgets) {
            return true;
        } else {
            const unsigned back = (plan.longest + 1) / 2;
            const unsigned first = chunk > back ? chunk - back : 0;
            now = starts[at(first, channel)];
            walk::nudge(loop, now);
            advance({ channel, begin_of(first), { begin_of(chunk) } }, now);
            return walk::agree(loop, ends[at(chunk - 1, channel)], now);
        }
    }

    //! Carries the state after the call's last output over to the next call.
    __host__ __device__ void settle(unsigned channel, state& now) const
    {
        const unsigned made = outcome->made(call.multiple);
        unsigned chunk = 0;
        for (unsigned beyond = plan.chunks; beyond - chunk > 1;) {
            const unsigned middle = (chunk + beyond) / 2;
            (records[at(middle, channel)].first_output < made ? chunk : beyond) = middle;
        }
        const unsigned index = at(chunk, channel);
        const chunk_record& record = records[index];
        loop_span span = span_of(chunk, channel);
        span.most_outputs = made - record.first_output;
        if (span.most_outputs == record.made) {
            now = ends[index];
            loop.rotate(now,
                        call.has_hint(span.from, span.until.place) ? 0 : record.rotation);
        } else {
            load_true_start(index, now);
            advance(span, now);
        }
        carried[channel] = now;
        if (channel == 0) {
            outcome->place = walk::place(call, now);
        }
    }

    __host__ __device__ void load_true_start(unsigned index, state& now) const
    {
        now = starts[index];
        loop.rotate(now, records[index].rotation);
    }

    __host__ __device__ void look_up(unsigned query, state& now) const
    {
        const input_time time = lookup.times[query];
        const int place = least_of_two(most_of_two(time.place, 0), call.end - 1);
        const unsigned chunk = most_of_two(place, 0) / plan.length;
        loop_span span = span_of(chunk, 0);
        if (time.place < span.until.place) {
            span.until = time;
        }
        load_true_start(at(chunk, 0), now);
        lookup.outputs[query] = records[at(chunk, 0)].first_output + advance(span, now);
    }

    __host__ __device__ void write(unsigned chunk, unsigned channel, state& now) const
    {
        loop_span span = span_of(chunk, channel);
        span.first_output = records[at(chunk, channel)].first_output;
        if (span.first_output < outcome->made(call.multiple)) {
            load_true_start(at(chunk, channel), now);
            advance(span, now);
        }
    }
};

template <class Loop>
auto loop_engine<Loop>::pass_for(const Loop& loop,
                                 const loop_call& call,
                                 const chunk_plan& plan,
                                 loop_outcome* outcome) const
{
    return loop_pass<Loop>{ loop,
                            call,
                            plan,
                            d_carried.data(),
                            d_starts.data(),
                            d_ends.data(),
                            d_records.data(),
                            d_last_round.data(),
                            outcome };
}

template <class Loop>
void loop_engine<Loop>::run_whole(const Loop& loop,
                                  const loop_call& call,
                                  cudaStream_t stream)
{
    pass_for(loop, call, {}, nullptr)
        .launch(loop_stage::run_whole, call.channels, stream);
}

template <class Loop>
void loop_engine<Loop>::decide(const Loop& loop,
                               const loop_call& call,
                               const chunk_plan& plan,
                               loop_outcome* outcome,
                               const output_lookup& lookup,
                               cudaStream_t stream)
{
    const unsigned all_chunks = plan.chunks * call.channels;
    d_starts.at_least(all_chunks, stream);
    d_ends.at_least(all_chunks, stream);
    d_records.at_least(all_chunks, stream);

    auto pass = pass_for(loop, call, plan, outcome);
    pass.launch(loop_stage::speculate, all_chunks, stream);
    if (const unsigned joins = all_chunks - call.channels; joins > 0) {
        for (const unsigned run : plan.rounds()) {
            ++pass.round;
            pass.run = run;
            pass.launch(loop_stage::check, joins, stream);
            pass.launch(loop_stage::repair,
                        (plan.chunks + run - 1) / run * call.channels,
                        stream);
        }
        pass.launch(loop_stage::judge, joins, stream);
    }
    tally_chunks(pass.records, plan.chunks, call.channels, outcome, stream);
    pass.launch(loop_stage::settle, call.channels, stream);
    pass.lookup = lookup;
    pass.launch(loop_stage::look_up, lookup.count, stream);
}

template <class Loop>
void loop_engine<Loop>::write(const Loop& loop,
                              const loop_call& call,
                              const chunk_plan& plan,
                              loop_outcome* outcome,
                              cudaStream_t stream)
{
    if (plan.chunks > 1) { // a lone chunk has written as it went
        pass_for(loop, call, plan, outcome)
            .launch(loop_stage::write, plan.chunks * call.channels, stream);
    }
}

} // namespace gr::cuda::dsp
