// SPDX-License-Identifier: GPL-3.0-or-later
#include "plot/pi_scene.h"

#include "plot/palette.h"

#include "circle.frag.h"
#include "circle.vert.h"
#include "points.frag.h"
#include "points.vert.h"

#include <spdlog/fmt/fmt.h>

namespace gr::cuda::plot {
namespace {

constexpr colour inside = from_hex(0x4cc9f0);
constexpr colour outside = from_hex(0xff9e4a);

// The layout, in units that grow with the canvas.
constexpr float margin = 32;
constexpr float plot_side = 636;
constexpr float panel_width = 388;
constexpr float panel_height = 420;

constexpr uint32_t circle_vertices = 2 * 256 + 2;

int pixels(float length) { return static_cast<int>(std::lround(length)); }

std::string with_separators(uint64_t number)
{
    std::string digits = std::to_string(number);
    for (size_t end = digits.size(); end > 3; end -= 3) {
        digits.insert(end - 3, ",");
    }
    return digits;
}

std::string with_prefix(double value)
{
    constexpr std::array prefixes{ "", " k", " M", " G", " T" };
    size_t step = 0;
    for (; value >= 1000 && step + 1 < prefixes.size(); ++step) {
        value /= 1000;
    }
    return fmt::format("{:.1f}{:s}", value, prefixes[step]);
}

} // namespace

pi_scene::pi_scene(const vulkan::context& gpu)
    : d_overlay(gpu),
      d_points(gpu,
               { vulkan::spirv(points_vert),
                 vulkan::spirv(points_frag),
                 vk::PrimitiveTopology::ePointList,
                 sizeof(plot_area),
                 { { 0, sizeof(float2), vk::VertexInputRate::eVertex } },
                 { { 0, 0, vk::Format::eR32G32Sfloat, 0 } } }),
      d_circle(gpu,
               { vulkan::spirv(circle_vert),
                 vulkan::spirv(circle_frag),
                 vk::PrimitiveTopology::eTriangleStrip,
                 sizeof(plot_area) })
{
}

void pi_scene::compose(vk::Extent2D size, const pi_readout& readout)
{
    const auto width = static_cast<float>(size.width);
    const auto height = static_cast<float>(size.height);
    constexpr float short_side = plot_side + 2 * margin;
    const float unit_beside =
        std::min(width / (short_side + panel_width + margin), height / short_side);
    const float unit_below =
        std::min(width / short_side, height / (short_side + panel_height + margin));
    const bool beside = unit_beside >= unit_below;
    const float unit = std::max(unit_beside, unit_below);

    const float used_width = plot_side + (beside ? margin + panel_width : 0);
    const float used_height = plot_side + (beside ? 0 : margin + panel_height);
    const int left = pixels((width - used_width * unit) / 2);
    const int top = pixels((height - used_height * unit) / 2);
    const int radius = pixels(plot_side * unit / 2);
    const int side = 2 * radius;
    d_area = { inside,
               outside,
               { width, height },
               { static_cast<float>(left + radius), static_cast<float>(top + radius) },
               static_cast<float>(radius),
               std::max(1.0F, std::round(2 * unit)) };

    d_overlay.clear();
    for (const int offset : { -1, radius, side }) {
        d_overlay.add_box(left + offset, top - 1, 1, side + 2, grid);
        d_overlay.add_box(left - 1, top + offset, side + 2, 1, grid);
    }
    const int past_plot = side + pixels(margin * unit);
    if (beside) {
        write_panel(left + past_plot,
                    top + radius - pixels(panel_height * unit / 2),
                    unit,
                    readout);
    } else {
        write_panel(left + radius - pixels(panel_width * unit / 2),
                    top + past_plot,
                    unit,
                    readout);
    }
}

void pi_scene::write_panel(int left, int top, float unit, const pi_readout& readout)
{
    const auto write =
        [&](float y, float size, const colour& ink, const std::string& text, int x = 0) {
            return d_overlay.add_text(std::max(x, left),
                                      top + pixels(y * unit),
                                      pixels(size * unit),
                                      ink,
                                      text);
        };
    const dsp::circle_tally& tally = readout.tally;
    const bool any = tally.points > 0;

    write(16, 17, dim, "MONTE CARLO ESTIMATE");
    write(72, 46, bright, any ? fmt::format("π ≈ {:.7f}", tally.pi()) : "π ≈ …");
    write(128, 15, dim, "standard error");
    write(158, 26, bright, any ? fmt::format("± {:.7f}", tally.standard_error()) : "–");
    write(202, 15, dim, "points");
    write(232, 26, bright, with_separators(tally.points));
    write(276, 15, dim, "rate");
    write(306, 26, bright, with_prefix(readout.points_per_second) + " points/s");
    const int x = write(364, 17, inside, "● inside");
    write(364, 17, outside, "● outside", x + pixels(24 * unit));
    write(410, 13, dim, readout.note);
}

void pi_scene::record(const vk::raii::CommandBuffer& commands,
                      const vulkan::canvas& target,
                      const vulkan::vertex_parts& points) const
{
    target.begin_drawing(commands, background);
    d_overlay.draw(commands, target.size());
    d_points.bind(commands, d_area);
    for (const auto& part : points.parts) {
        if (part.bytes > 0) {
            commands.bindVertexBuffers(0, points.buffer, vk::DeviceSize{ part.offset });
            commands.draw(part.bytes / sizeof(float2), 1, 0, 0);
        }
    }
    d_circle.bind(commands, d_area);
    commands.draw(circle_vertices, 1, 0, 0);
    target.end_drawing(commands);
}

} // namespace gr::cuda::plot
