// SPDX-License-Identifier: GPL-3.0-or-later
#include "plot/trace_scene.h"

namespace gr::cuda::plot {

trace_scene::trace_scene(std::string name,
                         std::vector<std::string> labels,
                         point_range line,
                         point_range holds,
                         bool autoscales,
                         cudaStream_t stream)
    : chart_scene(
          std::move(name), navigator(4 / (line.to - line.from)), autoscales, stream),
      d_labels(std::move(labels)),
      d_line(line),
      d_holds(holds)
{
}

void trace_scene::set_label(unsigned trace, std::string label)
{
    d_labels.at(trace) = std::move(label);
}

void trace_scene::handle(const vulkan::input_event& event)
{
    if (event.character == U'r') {
        traces().clear_holds();
    }
    chart_scene::handle(event);
}

std::string trace_scene::help() const { return chart_scene::help() + " · R clear holds"; }

double trace_scene::line_points_per_pixel() const
{
    return (d_line.to - d_line.from) * d_view.across().size() / d_view.panel().width;
}

unsigned trace_scene::point_at(int x) const
{
    const double place = d_line.from + (d_line.to - d_line.from) * d_view.across_at(x);
    return static_cast<unsigned>(
        std::clamp<double>(std::round(place), 0, points().cells - 1));
}

void trace_scene::measure_data(chart_figures* figures)
{
    const rectangle& panel = d_view.panel();
    const trace_view view{ panel,     d_view.across(),  d_line,
                           d_holds,   d_shows_max_hold, d_shows_min_hold,
                           followed() };
    const int x = d_view.cursor() ? d_view.cursor()->x : panel.left;
    measure_traces(traces().snapshot(),
                   view,
                   x - panel.left,
                   point_at(x),
                   d_spans.at_least(view.spans_for(d_labels.size()), d_stream),
                   figures,
                   d_stream);
}

void trace_scene::paint_data(const picture& target)
{
    paint_traces(target,
                 d_view.panel(),
                 d_view.across(),
                 d_labels.size(),
                 d_spans.data(),
                 style(),
                 d_stream);
}

void trace_scene::annotate(axes& pen, overlay& page) const
{
    const cell_axis along = points();
    const auto value_at = [&](double share) {
        return along.start +
               (d_line.from + (d_line.to - d_line.from) * share) * along.step;
    };
    write_axes(pen,
               along.measured,
               along.measured.scale(value_at(d_view.across().from),
                                    value_at(d_view.across().to)),
               d_values,
               d_values.scale(d_levels.bottom(), d_levels.top()));

    const rectangle& panel = d_view.panel();
    const auto traces = static_cast<int>(d_labels.size());
    int end = panel.right();
    for (int trace = traces - 1; trace >= 0; --trace) {
        if (!d_labels[trace].empty()) {
            const std::string entry = pen.shortened(
                "— " + d_labels[trace], panel.width * 2 / 3 / traces - d_text);
            pen.write(end, panel.top - d_text, from_hex(trace_rgb(trace)), entry, 1);
            end -= page.text_width(d_text, entry) + d_text;
        }
    }
}

std::vector<std::string> trace_scene::reading(point cursor,
                                              const chart_figures& figures) const
{
    constexpr size_t most_label_bytes = 32;
    const double resolution = (double{ d_levels.top() } - d_levels.bottom()) / 2000;
    std::vector<std::string> lines{ points().written(point_at(cursor.x)) };
    for (size_t trace = 0; trace < d_labels.size(); ++trace) {
        const auto& [value, held] = figures.at_cursor[trace];
        std::string line = d_labels[trace].substr(0, most_label_bytes);
        line += (line.empty() ? "" : "   ") + d_values.written(value, resolution);
        line +=
            d_shows_min_hold ? "   min " + d_values.written(held.least, resolution) : "";
        line +=
            d_shows_max_hold ? "   max " + d_values.written(held.most, resolution) : "";
        lines.push_back(line);
    }
    return lines;
}

} // namespace gr::cuda::plot
