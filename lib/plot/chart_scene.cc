// SPDX-License-Identifier: GPL-3.0-or-later
#include "plot/chart_scene.h"

#include "runtime/arguments.h"

namespace gr::cuda::plot {

const char* quantity::prefixed_unit() const
{
    return unit == "Hz" ? "Hz" : unit == "s" ? "s" : nullptr;
}

axis quantity::scale(double from, double to) const
{
    return { from, to, prefixed_unit() };
}

std::string quantity::title() const
{
    if (unit.empty() || prefixed_unit() != nullptr) {
        return label;
    }
    return label.empty() ? unit : label + " (" + unit + ")";
}

std::string quantity::written(double value, double resolution) const
{
    if (!std::isfinite(value)) {
        return "none";
    }
    const double size = std::max(std::abs(value), resolution);
    return prefixed_unit() != nullptr
               ? with_unit(value, size, resolution, prefixed_unit())
               : plain_number(value, size, resolution) + (unit.empty() ? "" : " " + unit);
}

void cell_axis::set(double new_start, double new_step)
{
    require(std::abs(new_start) <= 1e30, "start must be within 1e30");
    require(std::abs(new_step) <= 1e30 && std::abs(new_step) >= 1e-30,
            "step must be from 1e-30 to 1e30 in size");
    start = new_start;
    step = new_step;
}

axis cell_axis::scale(const part_in_view& part) const
{
    return measured.scale(value_at(part.from), value_at(part.to));
}

unsigned cell_axis::cell_at(double share) const
{
    return static_cast<unsigned>(std::clamp<double>(share * cells, 0, cells - 1));
}

std::string cell_axis::written(unsigned cell) const
{
    const bool is_whole = start == std::round(start) && step == std::round(step);
    return measured.written(start + cell * step,
                            std::max(std::abs(step) / 10, is_whole ? 1.0 : 0));
}

chart_scene::chart_scene(std::string name,
                         const navigator& view,
                         bool autoscales,
                         cudaStream_t stream)
    : d_stream(stream), d_view(view), d_levels(autoscales), d_name(std::move(name))
{
}

void chart_scene::measure(int width, int height)
{
    d_text = text_size_for(width, height);
    const int left = std::min(7 * d_text, width / 4);
    const int top = std::min(4 * d_text, height / 4);
    d_view.set_panels({ left,
                        top,
                        std::max(width - left - right_margin() * d_text, 1),
                        std::max(height - top - 5 * d_text, 1) });
    measure_data(d_measured.data());
    active_backend().copy(d_figures.data(),
                          d_measured.data(),
                          sizeof(chart_figures),
                          cudaMemcpyDeviceToHost,
                          d_stream);
}

void chart_scene::paint(const picture& target, overlay& page)
{
    const chart_figures& figures = *d_figures.data();
    d_levels.follow(figures.values);
    paint_data(target);

    const rectangle& panel = d_view.panel();
    axes pen(page, d_text);
    pen.frame(panel);
    pen.write(panel.left + panel.width / 2,
              panel.top - d_text * 5 / 2,
              bright,
              pen.shortened(d_name, panel.width),
              0.5);
    annotate(pen, page);
    d_read_out.clear();
    if (const auto cursor = d_view.cursor()) {
        d_read_out = reading(*cursor, figures);
        page.add_box(cursor->x, panel.top, 1, panel.height, faded(bright, 0.6F));
        pen.read_out(cursor->x, cursor->y, panel.right(), d_read_out);
    }
}

void chart_scene::write_axes(axes& pen,
                             const quantity& across,
                             const axis& across_scale,
                             const quantity& up,
                             const axis& up_scale) const
{
    const rectangle& panel = d_view.panel();
    pen.across(panel, across_scale);
    pen.up(panel, up_scale);
    pen.write(panel.left + panel.width / 2,
              panel.bottom() + 3 * d_text,
              dim,
              pen.shortened(across.title(), panel.width),
              0.5);
    pen.write(
        d_text, panel.top - d_text, dim, pen.shortened(up.title(), panel.width / 3));
}

void chart_scene::handle(const vulkan::input_event& event)
{
    d_view.handle(event);
    d_levels.press_key(event.character);
}

std::string chart_scene::help() const
{
    return "wheel zoom · drag pan · 0 whole · ↑ ↓ [ ] range · A automatic";
}

} // namespace gr::cuda::plot
