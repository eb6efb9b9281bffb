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

constexpr std::chrono::milliseconds rate_window(500);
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

void pi_scene::begin_run()
{
    d_newest = {};
    d_run_start = d_rate_start = { clock::now(), points() };
    d_running = true;
}

void pi_scene::end_run()
{
    d_running = false;
    measure_rate_since(d_run_start);
}

void pi_scene::add(const float2* points, size_t count, const vulkan::ring_span& newest)
{
    d_counter.add(points, count);
    d_newest = newest;
}

const dsp::tally_copy& pi_scene::request_tally()
{
    d_counter.request_tally(d_callers_tally);
    return d_callers_tally;
}

void pi_scene::attach(const vulkan::context& gpu, const vulkan::ring_feed& feed)
{
    d_device_name = gpu.device_name();
    d_feed = &feed;
    d_points = std::make_unique<vulkan::pipeline>(
        gpu,
        vulkan::pipeline_recipe{ vulkan::spirv(points_vert),
                                 vulkan::spirv(points_frag),
                                 vk::PrimitiveTopology::ePointList,
                                 sizeof(plot_area),
                                 { { 0, sizeof(float2), vk::VertexInputRate::eVertex } },
                                 { { 0, 0, vk::Format::eR32G32Sfloat, 0 } } });
    d_circle = std::make_unique<vulkan::pipeline>(
        gpu,
        vulkan::pipeline_recipe{ vulkan::spirv(circle_vert),
                                 vulkan::spirv(circle_frag),
                                 vk::PrimitiveTopology::eTriangleStrip,
                                 sizeof(plot_area) });
}

bool pi_scene::has_aged()
{
    const double shown = d_points_per_second;
    if (d_running && clock::now() - d_rate_start.time >= rate_window) {
        measure_rate_since(d_rate_start);
    }
    return d_points_per_second != shown;
}

void pi_scene::measure_rate_since(milestone from)
{
    d_rate_start = { clock::now(), points() };
    const std::chrono::duration<double> elapsed = d_rate_start.time - from.time;
    d_points_per_second = static_cast<double>(points() - from.points) / elapsed.count();
}

void pi_scene::measure(int /*width*/, int /*height*/)
{
    d_counter.request_tally(d_frames_tally);
}

frame_data pi_scene::compose(vk::Extent2D size, overlay& page)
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

    for (const int offset : { -1, radius, side }) {
        page.add_box(left + offset, top - 1, 1, side + 2, grid);
        page.add_box(left - 1, top + offset, side + 2, 1, grid);
    }
    const int past_plot = side + pixels(margin * unit);
    if (beside) {
        write_panel(
            page, left + past_plot, top + radius - pixels(panel_height * unit / 2), unit);
    } else {
        write_panel(
            page, left + radius - pixels(panel_width * unit / 2), top + past_plot, unit);
    }
    return { d_newest, true };
}

std::string pi_scene::how_it_is_drawn() const
{
    return d_feed->shares_memory()     ? d_device_name + ", zero copy"
           : active_backend().is_gpu() ? "CUDA backend, drawn from a copy"
                                       : "CPU backend, drawn from a copy";
}

void pi_scene::write_panel(overlay& page, int left, int top, float unit) const
{
    const auto write =
        [&](float y, float size, const colour& ink, const std::string& text, int x = 0) {
            return page.add_text(std::max(x, left),
                                 top + pixels(y * unit),
                                 pixels(size * unit),
                                 ink,
                                 text);
        };
    const dsp::circle_tally tally = d_frames_tally.await();
    const bool any = tally.points > 0;

    write(16, 17, dim, "MONTE CARLO ESTIMATE");
    write(72, 46, bright, any ? fmt::format("π ≈ {:.7f}", tally.pi()) : "π ≈ …");
    write(128, 15, dim, "standard error");
    write(158, 26, bright, any ? fmt::format("± {:.7f}", tally.standard_error()) : "–");
    write(202, 15, dim, "points");
    write(232, 26, bright, with_separators(tally.points));
    write(276, 15, dim, "rate");
    write(306, 26, bright, with_prefix(d_points_per_second) + " points/s");
    const int x = write(364, 17, inside, "● inside");
    write(364, 17, outside, "● outside", x + pixels(24 * unit));
    write(410, 13, dim, how_it_is_drawn());
}

void pi_scene::record(const vk::raii::CommandBuffer& commands,
                      const vulkan::canvas& target,
                      overlay& page,
                      const vulkan::vertex_parts& points) const
{
    target.begin_drawing(commands, background);
    page.draw(commands, target.size());
    d_points->bind(commands, d_area);
    for (const auto& part : points.parts) {
        if (part.bytes > 0) {
            commands.bindVertexBuffers(0, points.buffer, vk::DeviceSize{ part.offset });
            commands.draw(part.bytes / sizeof(float2), 1, 0, 0);
        }
    }
    d_circle->bind(commands, d_area);
    commands.draw(circle_vertices, 1, 0, 0);
    target.end_drawing(commands);
}

} // namespace gr::cuda::plot
