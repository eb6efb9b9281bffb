// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/displays/extremes.h"
#include "dsp/displays/trace_store.h"

namespace gr::cuda::plot {

//! The few figures of a chart's data that the host needs.
struct chart_figures {
    dsp::extremes values;

    struct reading {
        float value;
        dsp::extremes held;
    } at_cursor[dsp::most_traces];
};

} // namespace gr::cuda::plot
