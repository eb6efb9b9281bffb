// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/tiles.cuh"
#include "dsp/loops/loop_engine.h"
#include "dsp/loops/loop_joins.cuh"

namespace gr::cuda::dsp {

//! A call's stages, in order. Each names the function of loop_pass that does it.
enum class loop_stage {
    run_whole,
    speculate,
    check,
    bridge,
    repair,
    judge,
    settle,
    look_up,
    write
};

//! All stages are one kernel, so that they share one advance().
template <class Loop>
struct loop_pass : loop_joins<Loop> {
    using joins = loop_joins<Loop>;
    using joins::advance;
    using joins::at;
    using joins::call;
    using joins::ends;
    using joins::loop;
    using joins::plan;
    using joins::records;
    using joins::span_between;
    using joins::span_of;
    using joins::starts;
    using state = typename Loop::state;
    using walk = typename Loop::walk;

    static constexpr unsigned resident_tiles =
        2; // so that several loops fit side by side
    //! One warp at most, to spread the few threads over all multiprocessors. Their states
    //! are in shared memory, as a filter's is too long for registers.
    static constexpr unsigned tile_threads = Loop::tile_threads;
    static_assert(tile_threads % Loop::team == 0 &&
                  tile_threads * sizeof(state) <= usual_tile_bytes);

    state* carried;
    loop_outcome* outcome;

    output_lookup lookup{};
    loop_stage stage{};
    unsigned threads = 0;

    void launch(loop_stage next, unsigned count, cudaStream_t stream)
    {
        stage = next;
        threads = count;
        for_each_tile(*this,
                      divide_up(count, tile_threads),
                      tile_threads * sizeof(state),
                      stream,
                      tile_threads);
    }

    __host__ __device__ void operator()(unsigned tile, void* memory) const
    {
        tile_loop(tile_threads, [&](unsigned index) {
            if (const unsigned thread = tile * tile_threads + index; thread < threads) {
                do_stage(thread, static_cast<state*>(memory)[index]);
            }
        });
    }

private:
    __host__ __device__ void do_stage(unsigned thread, state& now) const
    {
        const unsigned chunk = thread / this->lanes();
        const unsigned lane = thread % this->lanes();
        switch (stage) {
        case loop_stage::run_whole:
            return run_whole(lane, now);
        case loop_stage::speculate:
            return speculate(chunk, lane, now);
        case loop_stage::check:
            return this->check(chunk + 1, lane);
        case loop_stage::bridge:
            return this->bridge(lane);
        case loop_stage::repair:
            return this->repair(chunk * this->run, lane, now);
        case loop_stage::judge:
            return this->judge(chunk + 1, lane, now);
        case loop_stage::settle:
            return settle(lane, now);
        case loop_stage::look_up:
            return look_up(thread, now);
        case loop_stage::write:
            return write(chunk, lane, now);
        }
    }

    __host__ __device__ void run_whole(unsigned lane, state& now) const
    {
        loop_span span = span_between(0, call.end, lane);
        span.first_output = 0;
        now = carried[lane];
        advance(span, now);
        carried[lane] = now;
    }

    //! Each chunk warms up on the items before it, from a guess. At item 0 that is exact.
    __host__ __device__ void speculate(unsigned chunk, unsigned lane, state& now) const
    {
        const unsigned index = at(chunk, lane);
        if (index == 0) {
            *outcome = { call.room, 0, 0, 0, 0 };
            *this->last_round = 0;
        }
        loop_span span = span_of(chunk, lane);
        const int warm_up = larger(span.from - plan.warm_up, 0);
        now = carried[lane];
        walk::guess(loop, call, now, warm_up);
        if (chunk > 0) {
            advance(span_between(warm_up, span.from, lane), now);
        }
        starts[index] = now;
        span.first_output = plan.chunks == 1 ? 0 : loop_span::unwritten;
        records[index] = { advance(span, now), 0, 0, join_verdict::joined, false, false };
        ends[index] = now;
    }

    //! Carries the state after the call's last output over to the next call.
    __host__ __device__ void settle(unsigned lane, state& now) const
    {
        const unsigned made = outcome->made(call.multiple);
        unsigned chunk = 0;
        for (unsigned beyond = plan.chunks; beyond - chunk > 1;) {
            const unsigned middle = (chunk + beyond) / 2;
            (records[at(middle, lane)].first_output < made ? chunk : beyond) = middle;
        }
        const unsigned index = at(chunk, lane);
        const chunk_record& record = records[index];
        loop_span span = span_of(chunk, lane);
        span.most_outputs = made - record.first_output;
        if (span.most_outputs == record.made) {
            now = ends[index];
            loop.rotate(now,
                        call.has_hint(span.from, span.until.place) ? 0 : record.rotation);
        } else {
            load_true_start(index, now);
            advance(span, now);
        }
        carried[lane] = now;
        if (lane == 0) {
            outcome->place = walk::place(call, now);
        }
    }

    __host__ __device__ void load_true_start(unsigned index, state& now) const
    {
        now = starts[index];
        loop.rotate(now, records[index].rotation);
    }

    //! A chunk's first query answers all of that chunk's, in one walk.
    __host__ __device__ void look_up(unsigned first, state& now) const
    {
        const unsigned chunk = chunk_of_query(first);
        if (first > 0 && chunk_of_query(first - 1) == chunk) {
            return;
        }
        const chunk_record& record = records[at(chunk, 0)];
        loop_span span = span_of(chunk, 0);
        span.ends_symbol = false;
        span.most_outputs = record.made;
        load_true_start(at(chunk, 0), now);
        for (unsigned query = first;
             query < lookup.count && chunk_of_query(query) == chunk;
             ++query) {
            span.until = lookup.times[query];
            span.most_outputs -= advance(span, now);
            lookup.outputs[query] = record.first_output + record.made - span.most_outputs;
        }
    }

    //! A chunk's last symbol may reach beyond the next one's first item.
    __host__ __device__ unsigned chunk_of_query(unsigned query) const
    {
        const input_time time = lookup.times[query];
        unsigned chunk = larger(lesser(time.place, call.end - 1), 0) / plan.length;
        while (chunk > 0 && !walk::is_before(call, starts[at(chunk, 0)], time)) {
            --chunk;
        }
        return chunk;
    }

    __host__ __device__ void write(unsigned chunk, unsigned lane, state& now) const
    {
        loop_span span = span_of(chunk, lane);
        span.first_output = records[at(chunk, lane)].first_output;
        if (span.first_output < outcome->made(call.multiple)) {
            load_true_start(at(chunk, lane), now);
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
    return loop_pass<Loop>{
        { { loop, call, plan, d_starts.data(), d_ends.data(), d_records.data() },
          d_last_round.data() },
        d_carried.data(),
        outcome
    };
}

template <class Loop>
void loop_engine<Loop>::run_whole(const Loop& loop,
                                  const loop_call& call,
                                  cudaStream_t stream)
{
    auto pass = pass_for(loop, call, {}, nullptr);
    pass.launch(loop_stage::run_whole, pass.lanes(), stream);
}

template <class Loop>
void loop_engine<Loop>::decide(const Loop& loop,
                               const loop_call& call,
                               const chunk_plan& plan,
                               loop_outcome* outcome,
                               const output_lookup& lookup,
                               cudaStream_t stream)
{
    const unsigned lanes = call.channels * Loop::team;
    const unsigned all_chunks = plan.chunks * lanes;
    d_starts.at_least(all_chunks, stream);
    d_ends.at_least(all_chunks, stream);
    d_records.at_least(all_chunks, stream);

    auto pass = pass_for(loop, call, plan, outcome);
    pass.launch(loop_stage::speculate, all_chunks, stream);
    if (const unsigned joins = all_chunks - lanes; joins > 0) {
        const std::vector<unsigned> rounds = plan.rounds();
        for (const unsigned run : rounds) {
            ++pass.round;
            pass.run = run;
            pass.launch(loop_stage::check, joins, stream);
            if (pass.round == rounds.size() && run < plan.chunks) {
                pass.launch(loop_stage::bridge, lanes, stream);
            }
            pass.launch(loop_stage::repair, divide_up(plan.chunks, run) * lanes, stream);
        }
        pass.launch(loop_stage::judge, joins, stream);
    }
    tally_chunks(pass.records, plan.chunks, lanes, outcome, stream);
    pass.launch(loop_stage::settle, lanes, stream);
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
        auto pass = pass_for(loop, call, plan, outcome);
        pass.launch(loop_stage::write, plan.chunks * pass.lanes(), stream);
    }
}

} // namespace gr::cuda::dsp
