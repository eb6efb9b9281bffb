// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plot/chart_figures.h"
#include "plot/picture.h"

namespace gr::cuda::plot {

//! What is in view of a matrix in device memory, whose first row is at the bottom.
struct image_view {
    const float* cells;
    unsigned rows;
    unsigned columns;
    rectangle panel;
    part_in_view across;
    part_in_view up;
};

//! \p cursor_cell counts from the first of the first row.
void measure_image(const image_view& view,
                   unsigned cursor_cell,
                   chart_figures* figures,
                   cudaStream_t stream);

//! The colours run from \p bottom to \p top.
void paint_image(const picture& target,
                 const image_view& view,
                 const rectangle& colour_bar,
                 float bottom,
                 float top,
                 cudaStream_t stream);

} // namespace gr::cuda::plot
