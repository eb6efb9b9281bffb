// SPDX-License-Identifier: GPL-3.0-or-later
#include "plot/image_scene.h"

#include <utility>

namespace gr::cuda::plot {

image_scene::image_scene(std::string name,
                         unsigned rows,
                         unsigned columns,
                         cudaStream_t stream)
    : chart_scene(std::move(name), navigator(4.0 / columns, 4.0 / rows), true, stream),
      d_rows{ {}, rows },
      d_columns{ {}, columns },
      d_tracker(1, rows * columns, false, stream)
{
}

void image_scene::add(dsp::input_list input, unsigned matrices)
{
    d_tracker.add(input, matrices);
    d_has_new_matrices = true;
}

std::vector<float> image_scene::cells()
{
    const dsp::trace_store& peaks = d_tracker.traces();
    return peaks.fetch(d_has_new_matrices ? peaks.newest() : peaks.snapshot(),
                       dsp::trace_kind::max_hold,
                       0);
}

void image_scene::advance(float /*kept*/)
{
    if (std::exchange(d_has_new_matrices, false)) {
        d_tracker.traces().take_snapshot();
        d_tracker.traces().clear_holds();
    }
}

rectangle image_scene::colour_bar() const
{
    const rectangle& panel = d_view.panel();
    return { panel.right() + d_text, panel.top, d_text, panel.height };
}

image_view image_scene::in_view()
{
    return { d_tracker.traces().snapshot().of(dsp::trace_kind::max_hold, 0),
             d_rows.cells,
             d_columns.cells,
             d_view.panel(),
             d_view.across(),
             d_view.up() };
}

void image_scene::measure_data(chart_figures* figures)
{
    const auto [x, y] = d_view.cursor().value_or(point{});
    measure_image(in_view(),
                  d_rows.cell_at(d_view.up_at(y)) * d_columns.cells +
                      d_columns.cell_at(d_view.across_at(x)),
                  figures,
                  d_stream);
}

void image_scene::paint_data(const picture& target)
{
    paint_image(
        target, in_view(), colour_bar(), d_levels.bottom(), d_levels.top(), d_stream);
}

void image_scene::annotate(axes& pen, overlay& page) const
{
    const rectangle& panel = d_view.panel();
    write_axes(pen,
               d_columns.measured,
               d_columns.scale(d_view.across()).without_grid(),
               d_rows.measured,
               d_rows.scale(d_view.up()).without_grid());
    pen.frame(colour_bar());
    pen.up(colour_bar(),
           d_values.scale(d_levels.bottom(), d_levels.top()).without_grid(),
           true);
    pen.write(panel.right() + (right_margin() - 1) * d_text,
              panel.top - d_text,
              dim,
              pen.shortened(d_values.title(), panel.width / 3),
              1);
    if (const auto cursor = d_view.cursor()) {
        page.add_box(panel.left, cursor->y, panel.width, 1, faded(bright, 0.6F));
    }
}

std::vector<std::string> image_scene::reading(point cursor,
                                              const chart_figures& figures) const
{
    const double resolution = (double{ d_levels.top() } - d_levels.bottom()) / 2000;
    return { d_columns.written(d_columns.cell_at(d_view.across_at(cursor.x))) + "   " +
             d_rows.written(d_rows.cell_at(d_view.up_at(cursor.y))) + "   " +
             d_values.written(figures.at_cursor[0].value, resolution) };
}

} // namespace gr::cuda::plot
