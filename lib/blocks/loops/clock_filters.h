// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/loops/clock_loop.h"
#include "runtime/allocation.h"

#include <vector>

namespace gr::cuda {

//! Filters that each delay by a step less than the last, from the newest item's tap on.
using tap_rows = std::vector<std::vector<float>>;

//! Owns what a dsp::filter_rows points to.
class clock_filters
{
public:
    explicit clock_filters(const tap_rows& rows);

    const dsp::filter_rows& rows() const { return d_rows; }
    int length() const { return d_length; }
    int padded_length() const { return d_rows.groups * dsp::filter_rows::group; }

private:
    int d_length;
    device_array<float> d_table;
    dsp::filter_rows d_rows;
};

//! GNU Radio's MMSE interpolator in \p steps, which divide 128, or its slope.
tap_rows mmse_filters(int steps = 128, bool gives_slope = false);

//! The \p steps phases of a filter that was designed for that many times the rate.
tap_rows phases_of(const std::vector<float>& taps, int steps);

//! The slope of \p taps, scaled so that its magnitudes add up to \p steps.
std::vector<float> slope_of(const std::vector<float>& taps, int steps);

} // namespace gr::cuda
