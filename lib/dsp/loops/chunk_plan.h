// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/loops/loop_call.h"

#include <vector>

namespace gr::cuda::dsp {

//! How one call is cut. This decides a loop's speed, and how long it tries to join.
struct chunk_plan {
    int length;       //!< of a chunk, in items
    int warm_up;      //!< likewise
    unsigned chunks;  //!< of each channel
    unsigned longest; //!< the most chunks that one thread runs again in a row

    //! That many for each round of repairs. A round takes as long as its longest run.
    std::vector<unsigned> rounds() const;
};

//! Learns how long a loop takes to forget, which depends on its signal's level.
class chunk_planner
{
public:
    struct needs {
        double memory;        //!< in items, for a signal of unit power
        unsigned most_chunks; //!< see basic_loop
        int64_t least_items;  //!< that a call must get through, for one output multiple
    };

    //! In items. A loop too slow to forget within any ring gains nothing from long calls,
    //! and one thread would take seconds over each.
    static int longest_call(double memory);

    chunk_plan plan(const loop_call& call, const needs& loop);
    void learn(const loop_outcome& outcome);

private:
    // A scale is a warm-up, as a multiple of the loop's own estimate of its memory.
    double d_scale = 1;
    double d_most_scale = 1;
    double d_abandoned_scale = 0; //!< the largest that was of no use, since the last lock
    bool d_is_long_call = false;
    bool d_has_many_channels = false;
    bool d_did_join = false; //!< most chunks of the last call that was cut
};

} // namespace gr::cuda::dsp
