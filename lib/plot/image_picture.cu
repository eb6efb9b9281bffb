// SPDX-License-Identifier: GPL-3.0-or-later
#include "plot/image_picture.h"

#include "dsp/common/reduce.cuh"
#include "plot/each_pixel.cuh"
#include "plot/pixel_cells.h"

namespace gr::cuda::plot {
namespace {

struct figures_of_cells : dsp::extremes_reduction {
    const float* cells;
    unsigned cursor_cell;
    chart_figures* figures;

    __host__ __device__ partial term(int, unsigned cell) const
    {
        return partial::of(cells[cell]);
    }
    __host__ __device__ void store(unsigned, partial all) const
    {
        figures->values = all;
        figures->at_cursor[0].value = cells[cursor_cell];
    }
};

struct paint_image_pixel {
    image_view view;
    pixel_cells across;
    pixel_cells up;
    rectangle colour_bar;
    float bottom;
    float top;

    __host__ __device__ uint32_t colour_at(int x, int y) const
    {
        if (colour_bar.holds(x, y)) {
            return heat((colour_bar.bottom() - y - 0.5F) / colour_bar.height);
        }
        if (!view.panel.holds(x, y)) {
            return background_rgb;
        }
        float peak = -INFINITY;
        const pixel_cells::range rows = up.of(view.panel.bottom() - 1 - y, view.rows);
        for (unsigned row = rows.first; row < rows.end; ++row) {
            const float* cells = view.cells + row * view.columns;
            peak = fmaxf(peak, across.peak(cells, view.columns, x - view.panel.left));
        }
        return peak > -INFINITY ? heat((peak - bottom) / (top - bottom)) : background_rgb;
    }
};

} // namespace

void measure_image(const image_view& view,
                   unsigned cursor_cell,
                   chart_figures* figures,
                   cudaStream_t stream)
{
    dsp::reduce(figures_of_cells{ {}, view.cells, cursor_cell, figures },
                1,
                view.rows * view.columns,
                1,
                stream);
}

void paint_image(const picture& target,
                 const image_view& view,
                 const rectangle& colour_bar,
                 float bottom,
                 float top,
                 cudaStream_t stream)
{
    paint_each_pixel(target,
                     paint_image_pixel{ view,
                                        { view.across, view.panel.width },
                                        { view.up, view.panel.height },
                                        colour_bar,
                                        bottom,
                                        top },

                     stream);
}

} // namespace gr::cuda::plot
