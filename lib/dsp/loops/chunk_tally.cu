// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/loops/chunk_tally.h"

#include "dsp/common/indexing.h"
#include "dsp/common/tally.cuh"
#include "dsp/common/tiles.cuh"

namespace gr::cuda::dsp {
namespace {

//! Of a stretch of chunks.
struct chunk_totals {
    unsigned made;
    unsigned chunks;
    unsigned repaired;
    unsigned unchecked;
    exact_turn rotation;
    bool follows_hint;
    bool is_cut;

    __host__ __device__ static chunk_totals of(const chunk_record& chunk)
    {
        const bool is_cut = chunk.verdict == join_verdict::cut;
        return { is_cut ? 0 : chunk.made,
                 1,
                 chunk.was_repaired ? 1U : 0,
                 chunk.verdict == join_verdict::unchecked ? 1U : 0,
                 chunk.rotation,
                 chunk.follows_hint,
                 is_cut };
    }

    __host__ __device__ chunk_totals then(const chunk_totals& next) const
    {
        return is_cut ? *this
                      : chunk_totals{ made + next.made,
                                      chunks + next.chunks,
                                      repaired + next.repaired,
                                      unchecked + next.unchecked,
                                      (next.follows_hint ? 0 : rotation) + next.rotation,
                                      follows_hint || next.follows_hint,
                                      next.is_cut };
    }
};

struct tally_lane {
    struct shared {
        chunk_totals of_thread[block_threads];
    };

    chunk_record* records;
    unsigned chunks;
    unsigned lanes;
    loop_outcome* outcome;

    __host__ __device__ void operator()(unsigned lane, shared& memory) const
    {
        const unsigned run = (chunks + block_threads - 1) / block_threads;
        const unsigned threads = (chunks + run - 1) / run;
        const auto each_chunk = [&](unsigned thread, const auto& act) {
            for (unsigned chunk = thread * run;
                 chunk < (thread + 1) * run && chunk < chunks;
                 ++chunk) {
                act(records[chunk * lanes + lane]);
            }
        };
        tile_loop(threads, [&](unsigned thread) {
            chunk_totals sum{};
            each_chunk(thread, [&](const chunk_record& chunk) {
                sum = sum.then(chunk_totals::of(chunk));
            });
            memory.of_thread[thread] = sum;
        });
        tile_barrier();
        tile_loop(1, [&](unsigned) {
            chunk_totals sum{};
            for (unsigned thread = 0; thread < threads; ++thread) {
                const chunk_totals next = sum.then(memory.of_thread[thread]);
                memory.of_thread[thread] = sum;
                sum = next;
            }
            report(sum);
        });
        tile_barrier();
        tile_loop(threads, [&](unsigned thread) {
            chunk_totals sum = memory.of_thread[thread];
            each_chunk(thread, [&](chunk_record& chunk) {
                chunk.first_output = sum.made;
                sum = sum.then(chunk_totals::of(chunk));
                chunk.rotation = sum.rotation;
            });
        });
    }

    __host__ __device__ void report(const chunk_totals& all) const
    {
        lower_tally(outcome->ready, all.made);
        add_to_tally(outcome->joins, all.chunks - 1);
        add_to_tally(outcome->repaired, all.repaired);
        add_to_tally(outcome->unchecked, all.unchecked);
    }
};

} // namespace

void tally_chunks(chunk_record* records,
                  unsigned chunks,
                  unsigned lanes,
                  loop_outcome* outcome,
                  cudaStream_t stream)
{
    for_each_tile(tally_lane{ records, chunks, lanes, outcome }, lanes, stream);
}

} // namespace gr::cuda::dsp
