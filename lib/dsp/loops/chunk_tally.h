// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/loops/loop.h"

namespace gr::cuda::dsp {

//! Of the join before a chunk.
enum class join_verdict : uint8_t {
    joined,
    due,       //!< the chunk is to run again, from the end of the one before
    unchecked, //!< the states differ, but the loop is out of lock there
    cut,       //!< the states differ in lock, so the call ends there
};

struct chunk_record {
    unsigned made;
    unsigned first_output; //!< from the tally
    //! What takes the chunk's start to the end before it. After the tally, to the truth.
    exact_turn rotation;
    join_verdict verdict;
    bool was_repaired;
    bool follows_hint; //!< so the end before it is the truth already

    __host__ __device__ void make_due()
    {
        verdict = join_verdict::due;
        was_repaired = true;
    }
};

/*!
 * A lane is one thread of one channel's team.
 *
 * Adds up each lane's outputs and rotations, as far as its first cut. Beyond that,
 * every chunk's first_output is the total. It lowers `ready` to each lane's total, and
 * adds to the outcome's other counts. A record's index is chunk * lanes + lane.
 */
void tally_chunks(chunk_record* records,
                  unsigned chunks,
                  unsigned lanes,
                  loop_outcome* outcome,
                  cudaStream_t stream);

} // namespace gr::cuda::dsp
