// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/displays/phosphor.h"
#include "plot/chart_figures.h"
#include "plot/picture.h"

namespace gr::cuda::plot {

__host__ __device__ inline uint32_t trace_rgb(unsigned trace)
{
    constexpr uint32_t colours[dsp::most_traces]{ 0x4cc9f0, 0xff9e4a, 0x7ae582, 0xf26ba8,
                                                  0xf5e663, 0xa78bfa, 0xff6b5e, 0x3ddbc0,
                                                  0xc9b79c, 0x6c8cff };
    return colours[trace];
}

//! The numbers of a curve's points at the two ends of the whole axis.
struct point_range {
    double from;
    double to;
};

//! What is in view of some traces.
struct trace_view {
    rectangle panel;
    part_in_view across;
    point_range line;
    point_range holds;
    bool shows_max_hold;
    bool shows_min_hold;
    const dsp::extremes*
        followed; //!< by an automatic range. If null, the curves in view.

    //! The size of the `spans` below: what each curve covers in each column of pixels.
    size_t spans_for(unsigned traces) const { return size_t{ 3 } * traces * panel.width; }
};

//! The cursor is at a column of pixels, counted from the panel's left, and a line's
//! point.
void measure_traces(const dsp::trace_curves& curves,
                    const trace_view& view,
                    int cursor_column,
                    unsigned cursor_point,
                    dsp::extremes* spans,
                    chart_figures* figures,
                    cudaStream_t stream);

struct trace_style {
    float bottom;
    float top;
    float line_opacity;
    dsp::phosphor_glow glow; //!< with no cells, there is none
};

void paint_traces(const picture& target,
                  const rectangle& panel,
                  const part_in_view& across,
                  unsigned traces,
                  const dsp::extremes* spans,
                  const trace_style& style,
                  cudaStream_t stream);

} // namespace gr::cuda::plot
