// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/loops/loop_chunks.cuh"

namespace gr::cuda::dsp {

/*!
 * The stages that make each chunk begin as the one before it ended. All but judge() only
 * try: what is accepted rests on that alone.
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
     * A loop keeps its frequency through a quiet gap. No warm-up can know it there, and
     * the gap may be many runs long. So this hands it on over each run that seems quiet.
     */
    __host__ __device__ void bridge(unsigned lane) const
    {
        if constexpr (!Loop::always_forgets) {
            float kept = end_frequency(run - 1, lane);
            for (unsigned first = run; *last_round == round && first < plan.chunks;
                 first += run) {
                chunk_record& record = records[at(first, lane)];
                float& begun = Loop::frequency_of(starts[at(first, lane)]);
                if (fabsf(begun - kept) > loop.noticeable_frequency()) {
                    begun = kept;
                    record.make_due();
                }
                const unsigned beyond = lesser(first + run, plan.chunks);
                const float ended = end_frequency(beyond - 1, lane);
                const float step = fabsf(ended - kept);
                const bool met_a_burst =
                    fabsf(ended - end_frequency(first, lane)) > step / 4;
                if (record.verdict != join_verdict::due || met_a_burst ||
                    !is_quiet_beside(step, beyond, lane)) {
                    kept = ended;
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
            record.verdict = should_cut(chunk, lane, now) ? join_verdict::cut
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
     * Of a join that has failed: whether the state before it is worth keeping. Then only
     * the guess was too far off, as after a long sweep, and the next call's will be
     * better.
     */
    __host__ __device__ bool should_cut(unsigned chunk, unsigned lane, state& now) const
    {
        if constexpr (Loop::always_forgets) {
            return true;
        } else {
            const float step = fabsf(Loop::frequency_of(starts[at(chunk, lane)]) -
                                     end_frequency(chunk - 1, lane));
            return is_quiet_beside(step, chunk, lane) ||
                   is_locked_before(chunk, lane, now);
        }
    }

    //! A loop in lock forgets every nudge. On noise, a PLL forgets about half of them.
    __host__ __device__ bool
    is_locked_before(unsigned chunk, unsigned lane, state& now) const
    {
        constexpr unsigned most_nudges = 12;
        unsigned chunks_before = lesser((plan.longest + 1) / 2, chunk);
        if constexpr (Loop::forgets_on_noise) {
            chunks_before =
                lesser(chunks_before, 2 * most_nudges + 16U * plan.warm_up / plan.length);
        }
        const unsigned nudges = lesser(divide_up(chunks_before, 2U), most_nudges);
        bool forgets = true;
        GR_CUDA_NO_UNROLL
        for (unsigned nudge = 0; forgets && nudge < nudges; ++nudge) {
            forgets = forgets_nudge(chunk - chunks_before + nudge, chunk, lane, now);
        }
        return forgets;
    }

    //! Whether one at the start of \p chunk is forgotten before chunk \p beyond.
    __host__ __device__ bool
    forgets_nudge(unsigned chunk, unsigned beyond, unsigned lane, state& now) const
    {
        now = starts[at(chunk, lane)];
        walk::nudge(loop, now);
        GR_CUDA_NO_UNROLL
        for (; chunk < beyond; ++chunk) {
            if constexpr (Loop::forgets_on_noise) {
                chunks unlimited = *this;
                unlimited.loop.lift_limits();
                unlimited.advance(this->span_of(chunk, lane), now);
            } else {
                this->advance(this->span_of(chunk, lane), now);
            }
            if (walk::agree(loop, ends[at(chunk, lane)], now)) {
                return true;
            }
        }
        return false;
    }

    /*!
     * Whether a \p step in frequency matters, and is far more than the run before chunk
     * \p beyond could have made of noise. A burst in a part of that run does not count.
     */
    __host__ __device__ bool
    is_quiet_beside(float step, unsigned beyond, unsigned lane) const
    {
        if (step <= loop.noticeable_frequency()) {
            return false;
        }
        // On noise, a run's frequency wanders sqrt(longest) times as far as a chunk's.
        // With this margin, it is rare for most of the witnesses to pass by chance.
        constexpr float margin = 32;
        constexpr unsigned most_witnesses = 16;
        const float still = step / (margin * sqrtf(static_cast<float>(plan.longest)));
        const unsigned length = lesser(plan.longest, beyond);
        const unsigned witnesses = lesser(length, most_witnesses);
        unsigned passed = 0;
        float later = end_frequency(beyond - 1, lane);
        for (unsigned witness = 0; witness < witnesses; ++witness) {
            const unsigned chunk = beyond - 1 - witness * length / witnesses;
            const float begun = Loop::frequency_of(starts[at(chunk, lane)]);
            const float ended = end_frequency(chunk, lane);
            // A wild loop, thrown between its limits, often ends a chunk as it began.
            const bool is_steady = fabsf(ended - later) < step / 4;
            passed += fabsf(ended - begun) < still && is_steady ? 1 : 0;
            later = ended;
        }
        return 2 * passed > witnesses;
    }

    __host__ __device__ float end_frequency(unsigned chunk, unsigned lane) const
    {
        return Loop::frequency_of(ends[at(chunk, lane)]);
    }
};

} // namespace gr::cuda::dsp
