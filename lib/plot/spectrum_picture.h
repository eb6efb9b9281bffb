// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/displays/spectrum_tracker.h"
#include "plot/picture.h"

namespace gr::cuda::plot {

constexpr uint32_t live_rgb = 0xf2f5fa;
constexpr uint32_t hold_rgb = 0xff9e4a;

struct spectrum_layout {
    rectangle traces;
    rectangle waterfall; //!< as wide as the traces
    rectangle colour_bar;
};

//! What part of a spectrum is in view.
struct spectrum_window {
    part_in_view band;
    float bottom = -120;
    float top = 0;
};

//! The few figures of a spectrum that the host needs, in dBFS.
struct spectrum_figures {
    float floor; //!< the mean of the live levels
    float peak;
    float live_at_cursor;
    float hold_at_cursor;
};

//! \p cursor counts pixels from the panel's left. \p figures is in pinned memory.
void measure_spectrum(const dsp::spectrum_snapshot& shown,
                      const spectrum_window& view,
                      int width,
                      int cursor,
                      spectrum_figures* figures,
                      cudaStream_t stream);

//! The waterfall has the newest \p rows. \p columns has room for two levels a pixel of
//! width.
void paint_spectrum(const picture& target,
                    const spectrum_layout& layout,
                    const dsp::spectrum_snapshot& shown,
                    const spectrum_window& view,
                    unsigned rows,
                    float2* columns,
                    cudaStream_t stream);

} // namespace gr::cuda::plot
