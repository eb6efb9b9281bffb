// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/spectra/tile_fft_plan.h"

#include "runtime/device_table.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace gr::cuda::dsp {
namespace {

constexpr std::array<unsigned, 7> tile_radices{ 16, 10, 8, 5, 4, 3, 2 };

//! The largest radix that divides \p size and leaves at least \p least, or else 0.
unsigned radix_of(unsigned size, unsigned least)
{
    const auto* found =
        std::find_if(tile_radices.begin(), tile_radices.end(), [&](unsigned radix) {
            return size % radix == 0 && size / radix >= least;
        });
    return found == tile_radices.end() ? 0 : *found;
}

std::vector<float2> twiddles_of(unsigned radix, unsigned done)
{
    std::vector<float2> twiddles;
    for (unsigned point = 1; point < radix; ++point) {
        for (unsigned bin = 0; bin < done; ++bin) {
            const double angle = -2 * M_PI * point * bin / (radix * done);
            twiddles.push_back({ static_cast<float>(std::cos(angle)),
                                 static_cast<float>(std::sin(angle)) });
        }
    }
    return twiddles;
}

} // namespace

tile_fft_shape::tile_fft_shape(unsigned size) : d_size(size)
{
    // A part's bins leave together, so it should have enough to fill whole sectors.
    constexpr unsigned wanted_part_bins = 8;
    unsigned radix = radix_of(size, wanted_part_bins);
    for (radix = radix != 0 ? radix : radix_of(size, 1); radix != 0;
         radix = radix_of(size, 1)) {
        d_radices.insert(d_radices.begin(), radix);
        size /= radix;
    }
    if (size != 1 || d_radices.size() > tile_fft::most_passes) {
        d_radices.clear();
    }
}

tile_fft_plan::tile_fft_plan(const tile_fft_shape& shape,
                             unsigned frames,
                             tile_order order)
{
    const unsigned parts = shape.d_radices.back();
    const bool by_frame = order == tile_order::bins_together;
    d_fft.frames = frames;
    d_fft.rows = divider(frames * parts);
    d_fft.pitch = shape.pitch();
    d_fft.frame_step = d_fft.pitch * (by_frame ? parts : 1);
    d_fft.part_step = d_fft.pitch * (by_frame ? 1 : frames);

    // Each pass deals the points out among the transforms that it merges.
    std::vector<unsigned> cells{ 0 };
    for (const unsigned radix : shape.d_radices) {
        const auto done = static_cast<unsigned>(cells.size());
        const bool is_last = done * radix == shape.d_size;
        d_twiddles.push_back(device_table(twiddles_of(radix, done)));
        d_fft.last = {
            radix, divider(done), frames * shape.d_size / radix, d_twiddles.back().data()
        };
        if (!is_last) {
            d_fft.early[d_fft.early_passes++] = d_fft.last;
        }
        std::vector<unsigned> dealt(size_t{ done } * radix);
        for (unsigned point = 0; point < dealt.size(); ++point) {
            dealt[point] =
                cells[point / radix] + point % radix * (is_last ? d_fft.part_step : done);
        }
        cells = std::move(dealt);
    }
    d_fft.input_cells = d_input_cells.emplace(device_table(cells)).data();
}

} // namespace gr::cuda::dsp
