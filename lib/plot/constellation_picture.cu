// SPDX-License-Identifier: GPL-3.0-or-later
#include "plot/constellation_picture.h"

#include "dsp/displays/density_map.h"
#include "dsp/displays/peak.h"
#include "plot/each_pixel.cuh"

namespace gr::cuda::plot {
namespace {

struct paint_density {
    rectangle panel;
    rectangle colour_bar;
    const float* density;

    __host__ __device__ uint32_t colour_at(int x, int y) const
    {
        constexpr int side = dsp::density_map::side;
        constexpr float faintest = 0.2F; // even a single sample shows
        if (colour_bar.holds(x, y)) {
            const float share =
                static_cast<float>(colour_bar.bottom() - y) / colour_bar.height;
            return heat(faintest + (1 - faintest) * share);
        }
        if (!panel.holds(x, y)) {
            return background_rgb;
        }
        float peak = 0;
        int row = (y - panel.top) * side / panel.height;
        do {
            peak = fmaxf(peak,
                         dsp::peak_of_part(
                             density + row * side, side, x - panel.left, panel.width));
        } while (++row < (y - panel.top + 1) * side / panel.height);
        const float decades = peak > 0 ? log10f(peak / density[side * side]) : -99;
        const float share = within_unit(1 + decades / constellation_decades);
        return decades < -3 * constellation_decades
                   ? panel_rgb
                   : heat(faintest + (1 - faintest) * share);
    }
};

} // namespace

void paint_constellation(const picture& target,
                         const rectangle& panel,
                         const rectangle& colour_bar,
                         const float* density,
                         cudaStream_t stream)
{
    paint_each_pixel(target, paint_density{ panel, colour_bar, density }, stream);
}

} // namespace gr::cuda::plot
