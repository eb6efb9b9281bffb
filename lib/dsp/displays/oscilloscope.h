// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/staged_table.h"
#include "dsp/displays/level_trigger.h"
#include "dsp/displays/phosphor.h"

namespace gr::cuda::dsp {

struct scope_trigger {
    enum kind { free_running, automatic, normal, marks } mode = free_running;
    unsigned trace = 0;
    float level = 0;
    bool rises = true;
    int delay = 0; //!< the samples of a sweep before its trigger
};

//! Cuts streams into sweeps. It draws them all on a phosphor, and keeps the newest whole
//! one as each trace's line. All calls use one stream.
class oscilloscope
{
public:
    struct sweep_ends {
        sweep_time unfinished; //!< from the next call's first sample
        sweep_time newest;     //!< that this call completes
    };

    oscilloscope(unsigned traces, double sweep_samples, cudaStream_t stream);

    //! Begins a stream: it drops an unfinished sweep, and draws nothing earlier.
    void restart();

    void set_trigger(const scope_trigger& trigger);
    const scope_trigger& trigger() const { return d_trigger; }

    //! \p marks are the samples, in order, that can trigger in that mode.
    void add(trace_samples samples, const std::vector<int>& marks);

    //! Of some of the first \p samples of all traces. It waits for the stream.
    extremes glance_at(const trace_samples& samples);

    phosphor& screen() { return d_screen; }
    trace_store& traces() { return d_traces; }

private:
    int hold() const;
    sweep_list run_freely(int samples);
    sweep_list trigger_on_level(const trace_samples& samples);
    sweep_list trigger_on_marks(int samples, const std::vector<int>& marks);

    const double d_sweep_samples;
    const sweep_time d_period;
    cudaStream_t d_stream;
    trace_store d_traces;
    phosphor d_screen;
    scope_trigger d_trigger;
    level_trigger d_level;
    sweep_time d_next_start = 0; //!< when it runs freely
    int d_armed = 0;             //!< the first sample at which a mark counts
    bool d_restarts = true;
    device_array<sweep_ends> d_ends{ 1 };
    const int d_kept_count;        //!< of each trace's last samples: a sweep and more
    device_array<float> d_kept[2]; //!< a call reads the first, and writes the second
    device_array<extremes> d_glance{ 1 };
    growing_array<sweep_time> d_starts;
    staged_table<sweep_time> d_marked_starts;
};

} // namespace gr::cuda::dsp
