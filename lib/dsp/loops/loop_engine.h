// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/growing_array.h"
#include "dsp/loops/chunk_plan.h"
#include "dsp/loops/chunk_tally.h"
#include "runtime/device_table.h"

namespace gr::cuda::dsp {

//! Which outputs some times in the first channel's input belong to.
struct output_lookup {
    const input_time* times; //!< on the device, in order
    unsigned* outputs;       //!< likewise: how many come before each
    unsigned count;
};

/*!
 * Runs a feedback loop, as loop.h describes it, on many chunks of a call at once. A call
 * is run_whole(), or decide() and then write(). All must be on one stream.
 */
template <class Loop>
class loop_engine
{
public:
    using state = typename Loop::state;

    loop_engine(const state& initial, unsigned channels)
        : d_carried(device_table(std::vector<state>(channels * Loop::team, initial)))
    {
    }

    //! For a plan of one chunk, if the loop makes an output for each input.
    void run_whole(const Loop& loop, const loop_call& call, cudaStream_t stream);

    //! Finds where each chunk truly begins, how far the call gets, and the state there.
    void decide(const Loop& loop,
                const loop_call& call,
                const chunk_plan& plan,
                loop_outcome* outcome,
                const output_lookup& lookup,
                cudaStream_t stream);

    //! Writes the outputs of what decide() was given.
    void write(const Loop& loop,
               const loop_call& call,
               const chunk_plan& plan,
               loop_outcome* outcome,
               cudaStream_t stream);

    //! On the device: the state of each channel's team, once the calls so far have run.
    state* states() const { return d_carried.data(); }

private:
    auto pass_for(const Loop& loop,
                  const loop_call& call,
                  const chunk_plan& plan,
                  loop_outcome* outcome) const;

    device_array<state> d_carried;
    growing_array<state> d_starts; //!< of each chunk and channel
    growing_array<state> d_ends;
    growing_array<chunk_record> d_records;
    device_array<unsigned> d_last_round{ 1 };
};

} // namespace gr::cuda::dsp
