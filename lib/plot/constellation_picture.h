// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plot/picture.h"

namespace gr::cuda::plot {

//! The colours cover this many powers of ten below the densest cell.
constexpr float constellation_decades = 3;

//! \p density is a dsp::density_map's.
void paint_constellation(const picture& target,
                         const rectangle& panel,
                         const rectangle& colour_bar,
                         const float* density,
                         cudaStream_t stream);

} // namespace gr::cuda::plot
