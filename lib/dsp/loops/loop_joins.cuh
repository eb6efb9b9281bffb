// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/loops/loop_chunks.cuh"

namespace gr::cuda::dsp {

/*!
 * The stages that make each chunk begin as the one before it ended. The rounds of
 * check(), hold() and repair() only try. What is accepted rests on judge() alone.
 */
template <class Loop>
struct loop_joins : loop_chunks<Loop> {
    using chunks = loop_chunks<Loop>;
    using chunks::at;
    using chunks::ends;
    using chunks::loop;
    using chunks::plan;
    using chunks::records;
    using chunks::starts;
    using state = typename Loop::state;
    using walk = typename Loop::walk;

    unsigned* last_round; //!< that found a chunk to run again
    unsigned round = 0;   //!< from 1
    unsigned run = 0;     //!< the chunks for each thread in that round

    __host__ __device__ void check(unsigned chunk, unsigned lane) const
    {
        // This round's threads may raise last_round meanwhile, but only if they go on.
        if (*last_round + 1 >= round && mend_join(chunk, lane)) {
            *last_round = round;
        }
    }

    /*!
     * A loop keeps its frequency through a quiet gap, which no warm-up can know, and a
     * gap may be many runs long. So this hands the frequency on over each run that kept
     * its own.
     */
    __host__ __device__ void hold(unsigned lane) const
    {
        if constexpr (!Loop::always_forgets) {
            float held = end_frequency(run - 1, lane);
            for (unsigned first = run; *last_round == round && first < plan.chunks;
                 first += run) {
                chunk_record& record = records[at(first, lane)];
                float& begun = Loop::frequency_of(starts[at(first, lane)]);
                if (fabsf(begun - held) > loop.noticeable_frequency()) {
                    begun = held;
                    record.make_due();
                }
                const float ended =
                    end_frequency(lesser(first + run, plan.chunks) - 1, lane);
                const float wandered = fabsf(ended - end_frequency(first, lane));
                if (record.verdict != join_verdict::due ||
                    4 * wandered >= fabsf(ended - held)) {
                    held = ended;
                }
            }
        }
    }

    //! Runs the due chunks of one run again, and those that this makes due.
    __host__ __device__ void repair(unsigned first, unsigned lane, state& now) const
    {
        const unsigned last = lesser(first + run, plan.chunks);
        for (unsigned chunk = first; *last_round == round; ++chunk) {
            while (chunk < last &&
                   records[at(chunk, lane)].verdict != join_verdict::due) {
                ++chunk;
            }
            if (chunk >= last) {
                return;
            }
            const unsigned index = at(chunk, lane);
            now = starts[index];
            records[index].made = this->advance(this->span_of(chunk, lane), now);
            records[index].verdict = join_verdict::joined;
            ends[index] = now;
            if (chunk + 1 < last) {
                mend_join(chunk + 1, lane);
            }
        }
    }

    __host__ __device__ void judge(unsigned chunk, unsigned lane, state& now) const
    {
        const state& start = starts[at(chunk, lane)];
        const state& before = ends[at(chunk - 1, lane)];
        chunk_record& record = records[at(chunk, lane)];
        record.rotation = loop.turn_between(start, before);
        record.follows_hint =
            this->call.has_hint(this->begin_of(chunk - 1), this->begin_of(chunk));
        if (!walk::agree(loop, before, start)) {
            record.verdict = knows_better_before(chunk, lane, now)
                                 ? join_verdict::cut
                                 : join_verdict::unchecked;
        }
    }

private:
    //! Makes a chunk due, unless it began as the one before it ended. Says if it is due.
    __host__ __device__ bool mend_join(unsigned chunk, unsigned lane) const
    {
        chunk_record& record = records[at(chunk, lane)];
        state& start = starts[at(chunk, lane)];
        const state& before = ends[at(chunk - 1, lane)];
        if (record.verdict == join_verdict::due || !walk::agree(loop, before, start)) {
            start = before;
            record.make_due();
        }
        return record.verdict == join_verdict::due;
    }

    /*!
     * Whether the loop forgets a nudge before a join that has failed. If so it is in
     * lock, or keeps a frequency that it found in lock. Then only the guess was too far
     * off, as after a long sweep, and the next call will have a better one.
     */
    __host__ __device__ bool
    knows_better_before(unsigned chunk, unsigned lane, state& now) const
    {
        if constexpr (Loop::always_forgets) {
            return true;
        } else {
            const float lost = frequency_lost_in_quiet(chunk, lane);
            const unsigned back = lost > 0 ? plan.longest : (plan.longest + 1) / 2;
            const unsigned first = chunk - lesser(back, chunk);
            now = starts[at(first, lane)];
            walk::nudge(loop, now);
            this->advance(
                this->span_between(this->begin_of(first), this->begin_of(chunk), lane),
                now);
            return walk::agree(loop, ends[at(chunk - 1, lane)], now) ||
                   16 * fabsf(Loop::frequency_of(now) - end_frequency(chunk - 1, lane)) <
                       lost;
        }
    }

    //! The frequency's step at a join, or 0 if it is harmless or noise could have made
    //! it.
    __host__ __device__ float frequency_lost_in_quiet(unsigned chunk, unsigned lane) const
    {
        constexpr unsigned witnesses = 4;
        const float step = fabsf(Loop::frequency_of(starts[at(chunk, lane)]) -
                                 end_frequency(chunk - 1, lane));
        float wandered =
            0; // in a chunk. A run's random walk is sqrt(longest) times that.
        for (unsigned before = chunk - lesser(witnesses, chunk); before < chunk;
             ++before) {
            wandered = fmaxf(wandered,
                             fabsf(Loop::frequency_of(starts[at(before, lane)]) -
                                   end_frequency(before, lane)));
        }
        const float by_noise = 8 * wandered * sqrtf(static_cast<float>(plan.longest));
        return step > fmaxf(loop.noticeable_frequency(), by_noise) ? step : 0;
    }

    __host__ __device__ float end_frequency(unsigned chunk, unsigned lane) const
    {
        return Loop::frequency_of(ends[at(chunk, lane)]);
    }
};

} // namespace gr::cuda::dsp
