// SPDX-License-Identifier: GPL-3.0-or-later
#include "plot/image_picture.h"

#include "dsp/common/reduce.cuh"
#include "plot/pixel_cells.h"

namespace gr::cuda::plot {
namespace {

struct figures_of_cells {
    using partial = dsp::extremes;
    const float* cells;
    unsigned cursor_cell;
    chart_figures* figures;

    __host__ __device__ int locate(unsigned) const { return 0; }
    __host__ __device__ partial term(int, unsigned cell) const
    {
        return partial::of(cells[cell]);
    }
    __host__ __device__ partial merge(partial a, partial b) const { return a.with(b); }
    __host__ __device__ void store(unsigned, partial all) const
    {
        figures->values = all;
        figures->at_cursor[0].value = cells[cursor_cell];
    }
};

struct paint_image_pixel {
    picture target;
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

    __host__ __device__ void operator()(int pixel) const
    {
        target.pixels[pixel] =
            as_pixel(colour_at(pixel % target.width, pixel / target.width));
    }
};

} // namespace

void measure_image(const image_view& view,
                   unsigned cursor_cell,
                   chart_figures* figures,
                   cudaStream_t stream)
{
    dsp::reduce(figures_of_cells{ view.cells, cursor_cell, figures },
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
    dsp::for_each_index(paint_image_pixel{ target,
                                           view,
                                           { view.across, view.panel.width },
                                           { view.up, view.panel.height },
                                           colour_bar,
                                           bottom,
                                           top },
                        target.width * target.height,
                        stream);
}

} // namespace gr::cuda::plot
