// SPDX-License-Identifier: GPL-3.0-or-later
#include "plot/spectrum_picture.h"

#include "dsp/common/reduce.cuh"
#include "dsp/displays/peak.h"
#include "plot/each_pixel.cuh"
#include "plot/pixel_cells.h"

namespace gr::cuda::plot {
namespace {

using dsp::spectrum_snapshot;

struct measure_levels {
    struct partial {
        float sum = 0;
        float peak = dsp::silence_db;
    };
    spectrum_snapshot shown;
    pixel_cells pixels;
    int cursor;
    spectrum_figures* figures;

    __host__ __device__ int locate(unsigned) const { return 0; }
    __host__ __device__ partial term(int, unsigned bin) const
    {
        return { shown.live[bin], shown.hold[bin] };
    }
    __host__ __device__ partial merge(partial a, partial b) const
    {
        return { a.sum + b.sum, fmaxf(a.peak, b.peak) };
    }
    __host__ __device__ void store(unsigned, partial all) const
    {
        *figures = { all.sum / shown.bins,
                     all.peak,
                     pixels.peak(shown.live, shown.bins, cursor),
                     pixels.peak(shown.hold, shown.bins, cursor) };
    }
};

struct reduce_traces {
    spectrum_snapshot shown;
    pixel_cells pixels;
    float2* columns;

    __host__ __device__ void operator()(int x) const
    {
        columns[x] = { pixels.peak(shown.live, shown.bins, x),
                       pixels.peak(shown.hold, shown.bins, x) };
    }
};

struct paint_spectrum_pixel {
    spectrum_layout layout;
    spectrum_snapshot shown;
    spectrum_window view;
    pixel_cells pixels;
    unsigned rows;
    const float2* columns;

    __host__ __device__ float share_of(float level) const
    {
        return (level - view.bottom) / (view.top - view.bottom);
    }

    __host__ __device__ uint32_t persistence_at(int x, float level) const
    {
        constexpr float decades = 5;
        const float place = (level - shown.lowest_level) / shown.level_step;
        if (!(place >= 0 && place < shown.levels - 1)) {
            return panel_rgb;
        }
        const auto below = static_cast<unsigned>(place);
        const auto glow = [&](unsigned step) {
            const unsigned count = shown.persistence_columns;
            const float density = pixels.peak(shown.persistence + step * count, count, x);
            return density > 0 ? within_unit(1 + (log10f(density) + 0.5F) / decades) : 0;
        };
        const float share =
            glow(below) + (place - below) * (glow(below + 1) - glow(below));
        return share < 0.7F ? blend(panel_rgb, 0x14508c, share / 0.7F)
                            : blend(0x14508c, 0x2fb8d0, (share - 0.7F) / 0.3F);
    }

    // How much of a pixel a trace covers. It reaches half way to each neighbour.
    __host__ __device__ float cover(float float2::*trace, int x, int y) const
    {
        const rectangle& panel = layout.traces;
        const auto row_of = [&](int column) {
            column = column < 0 ? 0 : column < panel.width ? column : panel.width - 1;
            return (1 - share_of(columns[column].*trace)) * panel.height;
        };
        const float own = row_of(x);
        const float before = (own + row_of(x - 1)) / 2;
        const float after = (own + row_of(x + 1)) / 2;
        const float gap = fmaxf(fminf(own, fminf(before, after)) - (y + 0.5F),
                                y + 0.5F - fmaxf(own, fmaxf(before, after)));
        return 1.5F - gap;
    }

    __host__ __device__ uint32_t traces_at(int x, int y) const
    {
        const float level =
            view.top - (y + 0.5F) / layout.traces.height * (view.top - view.bottom);
        const uint32_t held =
            blend(persistence_at(x, level), hold_rgb, cover(&float2::y, x, y));
        return blend(held, live_rgb, cover(&float2::x, x, y));
    }

    __host__ __device__ uint32_t waterfall_at(int x, int y) const
    {
        const dsp::waterfall_rows& history = shown.waterfall;
        const unsigned height = layout.waterfall.height;
        unsigned age = y * rows / height;
        if (age >= history.begun) {
            return panel_rgb;
        }
        float peak = dsp::silence_db;
        do {
            const unsigned slot = (history.begun - 1 - age) % history.slots;
            peak = fmaxf(
                peak,
                pixels.peak(history.levels + slot * history.columns, history.columns, x));
        } while (++age < (y + 1) * rows / height && age < history.begun);
        return heat(share_of(peak));
    }

    __host__ __device__ uint32_t colour_at(int x, int y) const
    {
        const bool has_data = shown.live != nullptr;
        if (const rectangle& panel = layout.traces; panel.holds(x, y)) {
            return has_data ? traces_at(x - panel.left, y - panel.top) : panel_rgb;
        }
        if (const rectangle& panel = layout.waterfall; panel.holds(x, y)) {
            return has_data ? waterfall_at(x - panel.left, y - panel.top) : panel_rgb;
        }
        const rectangle& bar = layout.colour_bar;
        return bar.holds(x, y) ? heat((bar.bottom() - y - 0.5F) / bar.height)
                               : background_rgb;
    }
};

} // namespace

void measure_spectrum(const spectrum_snapshot& shown,
                      const spectrum_window& view,
                      int width,
                      int cursor,
                      spectrum_figures* figures,
                      cudaStream_t stream)
{
    dsp::reduce(measure_levels{ shown, { view.band, width }, cursor, figures },
                1,
                shown.bins,
                1,
                stream);
}

void paint_spectrum(const picture& target,
                    const spectrum_layout& layout,
                    const spectrum_snapshot& shown,
                    const spectrum_window& view,
                    unsigned rows,
                    float2* columns,
                    cudaStream_t stream)
{
    const pixel_cells pixels(view.band, layout.traces.width);
    if (shown.live != nullptr) {
        dsp::for_each_index(
            reduce_traces{ shown, pixels, columns }, layout.traces.width, stream);
    }
    paint_each_pixel(target,
                     paint_spectrum_pixel{ layout, shown, view, pixels, rows, columns },

                     stream);
}

} // namespace gr::cuda::plot
