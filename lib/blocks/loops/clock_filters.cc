// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/loops/clock_filters.h"

#include "blocks/filters/mmse_taps.h"
#include "blocks/filters/polyphase_taps.h"
#include "runtime/arguments.h"
#include "runtime/device_table.h"

#include <gnuradio/filter/mmse_interp_differentiator_ff.h>

namespace gr::cuda {
namespace {

int tap_groups(int length) { return dsp::divide_up(length, dsp::filter_rows::group); }

std::vector<float> oldest_first(const tap_rows& rows, int length)
{
    const size_t stride = tap_groups(length) * dsp::filter_rows::group;
    std::vector<float> table(rows.size() * stride);
    for (size_t row = 0; row < rows.size(); ++row) {
        std::reverse_copy(rows[row].begin(), rows[row].end(), &table[row * stride]);
    }
    return table;
}

} // namespace

clock_filters::clock_filters(const tap_rows& rows)
    : d_length(static_cast<int>(rows[0].size())),
      d_table(device_table(oldest_first(rows, d_length))),
      d_rows{ reinterpret_cast<const float4*>(d_table.data()),
              tap_groups(d_length),
              static_cast<int>(rows.size()) - 1 }
{
}

tap_rows mmse_filters(int steps, bool gives_slope)
{
    using gr::filter::mmse_interp_differentiator_ff;
    const std::vector<float> all =
        gives_slope ? mmse_taps(&mmse_interp_differentiator_ff::differentiate)
                    : mmse_taps();
    const auto length = static_cast<int>(dsp::mmse_bank::length);
    tap_rows rows;
    for (int step = 0; step <= steps; ++step) {
        const auto first = all.begin() + step * (dsp::mmse_bank::steps / steps) * length;
        rows.emplace_back(std::reverse_iterator(first + length),
                          std::reverse_iterator(first));
    }
    return rows;
}

tap_rows phases_of(const std::vector<float>& taps, int steps)
{
    tap_rows rows = dealt_into_filters(taps, steps);
    std::vector<float> last(rows[0].begin() + 1, rows[0].end());
    last.push_back(0);
    rows.push_back(last);
    return rows;
}

std::vector<float> slope_of(const std::vector<float>& taps, int steps)
{
    std::vector<float> slope(taps.size());
    double total = 0;
    for (size_t index = 1; index + 1 < taps.size(); ++index) {
        slope[index] = taps[index + 1] - taps[index - 1];
        total += std::abs(slope[index]);
    }
    require(total > 0 && std::isfinite(total), "taps must be finite, and have a slope");
    for (float& tap : slope) {
        tap *= static_cast<float>(steps / total);
    }
    return slope;
}

} // namespace gr::cuda
