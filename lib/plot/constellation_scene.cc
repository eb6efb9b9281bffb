// SPDX-License-Identifier: GPL-3.0-or-later
#include "plot/constellation_scene.h"

#include "plot/constellation_picture.h"

#include <algorithm>

namespace gr::cuda::plot {
namespace {

constexpr double least_extent = 1e-12;
constexpr double most_extent = 1e12;

} // namespace

constellation_scene::constellation_scene(std::string name,
                                         double extent,
                                         cudaStream_t stream)
    : d_name(std::move(name)), d_stream(stream), d_density(stream)
{
    set_extent(extent);
}

void constellation_scene::set_extent(double extent)
{
    if (!(extent >= least_extent && extent <= most_extent)) {
        throw std::invalid_argument("extent must be from 1e-12 to 1e12");
    }
    d_extent = extent;
    d_density.restart(static_cast<float>(extent));
}

void constellation_scene::handle(const vulkan::input_event& event)
{
    if (const double steps = zoom_steps(event); steps != 0) {
        set_extent(
            std::clamp(d_extent * std::pow(0.8, steps), least_extent, most_extent));
    }
}

void constellation_scene::paint(const picture& target, overlay& page)
{
    const int text = text_size_for(target.width * 3 / 2, target.height);
    const int side =
        std::max(std::min(target.width - 10 * text, target.height - 8 * text), 1);
    const rectangle panel{
        (target.width - side) / 2, (target.height - side) / 2 - text, side, side
    };
    const rectangle colour_bar{ panel.right() + text, panel.top, text, side };
    paint_constellation(target, panel, colour_bar, d_density.density(), d_stream);

    axes pen(page, text);
    pen.frame(panel);
    pen.frame(colour_bar);
    pen.across(panel, { -d_extent, d_extent, nullptr });
    pen.up(panel, { -d_extent, d_extent, nullptr });
    pen.up(colour_bar, { -10 * constellation_decades, 0, nullptr, false }, true);
    const int heading = panel.top - text;
    pen.write(panel.left - text * 2 / 3, heading, dim, "Q", 1);
    pen.write(panel.left + side / 2,
              heading,
              bright,
              pen.shortened(d_name, side - 6 * text),
              0.5);
    pen.write(colour_bar.right() + 2 * text, heading, dim, "density, dB", 1);
    pen.write(panel.left + side / 2, panel.bottom() + 3 * text, dim, "I", 0.5);
}

} // namespace gr::cuda::plot
