// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/pointwise/pointwise.h"

#include <functional>
#include <vector>

// Which symbol a sample stands for. Each rule is a shape of regions, and a table of them.
namespace gr::cuda::dsp {

//! Queues the work for a count of symbols. It owns its tables, so it must outlive that.
template <class In, class Out>
using symbol_map = std::function<void(const In*, Out*, unsigned, cudaStream_t)>;

using decider = symbol_map<float2, uint8_t>;

//! The decision at one sample, on the host. A decider asks it once for each region.
using decision_at = std::function<uint8_t(float2)>;

//! For regions that the axes and the diagonals bound. A boundary is a region of its own.
decider decide_by_octant(const decision_at& decide);

//! For rectangles. Each of the rising edges is the least value of a column or a row.
decider decide_by_grid(const decision_at& decide,
                       const std::vector<float>& real_edges,
                       const std::vector<float>& imag_edges);

//! For equal sectors, of which the first has the positive real axis in its middle.
decider decide_by_angle(const decision_at& decide, unsigned sectors);

//! The first of the nearest symbols, each of which is \p dimensions of the \p points.
decider decide_by_distance(const std::vector<float2>& points, unsigned dimensions);

} // namespace gr::cuda::dsp
