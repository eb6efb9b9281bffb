// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/growing_array.h"
#include "dsp/displays/sweeps.h"

namespace gr::cuda::dsp {

//! Finds where a trace crosses a level, exactly as one pass over it would. All calls use
//! one stream.
class level_trigger
{
public:
    struct rule {
        unsigned trace;
        float level;
        bool rises;
        int delay;    //!< from a sweep's start to its trigger
        int hold;     //!< from a trigger to the first sample that can be the next
        int patience; //!< for which it waits before it fires anyway; 0 for ever
    };

    explicit level_trigger(cudaStream_t stream) : d_stream(stream) {}

    //! Lets it fire from sample \p first of the next call on.
    void arm(int first) { d_rearmed = first; }

    //! The size of run()'s \p starts. Each has one trigger at most.
    static unsigned slots_for(const rule& when, int samples)
    {
        return samples / when.hold + 1;
    }

    //! Queues writing a sweep's start to the slot of each trigger. The others stay.
    void run(const rule& when, const trace_samples& samples, sweep_time* starts);

private:
    cudaStream_t d_stream;
    std::optional<int> d_rearmed = 0;
    device_array<int> d_armed{ 1 };
    growing_array<uint32_t> d_flags;
    growing_array<int> d_places;
};

} // namespace gr::cuda::dsp
