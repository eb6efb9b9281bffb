// SPDX-License-Identifier: GPL-3.0-or-later
#include "plot/trace_picture.h"

#include "dsp/common/reduce.cuh"
#include "plot/each_pixel.cuh"
#include "plot/pixel_cells.h"

namespace gr::cuda::plot {
namespace {

using dsp::extremes;
using dsp::sweep_time;
using dsp::trace_kind;

__host__ __device__ unsigned
span_index(trace_kind kind, unsigned trace, unsigned traces, int width, int x)
{
    return (static_cast<unsigned>(kind) * traces + trace) * width + x;
}

//! Its terms are the curve at a pixel's two edges, and at every point between them.
struct span_in_pixel {
    using partial = extremes;
    struct place {
        const float* curve; //!< null if the pixel has none of it
        sweep_time from;
        sweep_time to;
    };
    dsp::trace_curves curves;
    trace_kind kind;
    bool is_shown;
    dsp::divider width;
    sweep_time left;
    sweep_time per_pixel;
    extremes* spans;

    __host__ __device__ place locate(unsigned output) const
    {
        const auto [trace, x] = width.divide(output);
        const sweep_time from = dsp::larger<sweep_time>(left + x * per_pixel, 0);
        const sweep_time to = dsp::lesser(left + (x + 1) * per_pixel,
                                          (curves.points(kind) - 1) * dsp::one_sample);
        return { is_shown && from <= to ? curves.of(kind, trace) : nullptr, from, to };
    }
    __host__ __device__ partial term(const place& pixel, unsigned number) const
    {
        if (pixel.curve == nullptr) {
            return {};
        }
        const sweep_time point =
            (dsp::sample_before(pixel.from) + number) * dsp::one_sample;
        const sweep_time at = dsp::lesser(dsp::larger(point, pixel.from), pixel.to);
        return extremes::of(dsp::between(pixel.curve[dsp::sample_before(at)],
                                         pixel.curve[dsp::sample_after(at)],
                                         dsp::fraction_of(at)));
    }
    __host__ __device__ partial merge(partial a, partial b) const { return a.with(b); }
    __host__ __device__ void store(unsigned output, partial span) const
    {
        spans[output] = span;
    }
};

struct figures_of_spans : dsp::extremes_reduction {
    dsp::trace_curves curves;
    const extremes* spans;
    const extremes* followed;
    int width;
    int cursor_column;
    unsigned cursor_point;
    chart_figures* figures;

    __host__ __device__ partial term(int, unsigned span) const { return spans[span]; }
    __host__ __device__ void store(unsigned, partial all) const
    {
        figures->values = followed != nullptr ? *followed : all;
        for (unsigned trace = 0; trace < curves.traces; ++trace) {
            const auto held = [&](trace_kind kind) {
                return spans[span_index(
                    kind, trace, curves.traces, width, cursor_column)];
            };
            figures->at_cursor[trace] = {
                curves.of(trace_kind::line, trace)[cursor_point],
                { held(trace_kind::min_hold).least, held(trace_kind::max_hold).most }
            };
        }
    }
};

struct paint_trace_pixel {
    rectangle panel;
    pixel_cells columns;
    unsigned traces;
    const extremes* spans;
    trace_style style;

    //! Of the edge \p y pixels below the panel's top.
    __host__ __device__ float value_at(int y) const
    {
        return style.top - (style.top - style.bottom) * y / panel.height;
    }

    __host__ __device__ float glow_at(unsigned trace, int x, int y) const
    {
        constexpr unsigned levels = dsp::phosphor_glow::levels;
        const dsp::phosphor_glow& glow = style.glow;
        const float per_unit = levels / (glow.top - glow.bottom);
        const float low = (value_at(y + 1) - glow.bottom) * per_unit;
        const float high = (value_at(y) - glow.bottom) * per_unit;
        if (glow.cells == nullptr || !(high > 0 && low < levels)) {
            return 0;
        }
        float peak = 0;
        auto level = static_cast<unsigned>(fmaxf(low, 0));
        do {
            const float* row = glow.cells + (trace * levels + level) * glow.columns;
            peak = fmaxf(peak, columns.peak(row, glow.columns, x));
        } while (++level < static_cast<unsigned>(fminf(high, levels)));
        return peak;
    }

    //! How much of a pixel a curve covers. One beyond the range runs along its edge.
    __host__ __device__ float cover(trace_kind kind, unsigned trace, int x, int y) const
    {
        const extremes span = spans[span_index(kind, trace, traces, panel.width, x)];
        const auto row_of = [&](float value) {
            return within_unit((style.top - value) / (style.top - style.bottom)) *
                   panel.height;
        };
        const float gap =
            fmaxf(row_of(span.most) - (y + 0.5F), y + 0.5F - row_of(span.least));
        return span.has_values() ? within_unit(1.25F - gap) : 0;
    }

    __host__ __device__ uint32_t colour_at(int x, int y) const
    {
        return panel.holds(x, y) ? traces_at(x - panel.left, y - panel.top)
                                 : background_rgb;
    }

    __host__ __device__ uint32_t traces_at(int x, int y) const
    {
        constexpr float hold_opacity = 0.45F;
        uint32_t colour = panel_rgb;
        for (unsigned trace = 0; trace < traces; ++trace) {
            const float held = fmaxf(cover(trace_kind::max_hold, trace, x, y),
                                     cover(trace_kind::min_hold, trace, x, y));
            const float share = fmaxf(glow_at(trace, x, y), hold_opacity * held);
            colour = screened(colour, blend(0, trace_rgb(trace), share));
        }
        for (unsigned trace = 0; trace < traces; ++trace) {
            const uint32_t ink = style.glow.cells != nullptr
                                     ? blend(trace_rgb(trace), 0xFFFFFF, 0.5F)
                                     : trace_rgb(trace);
            colour = blend(
                colour, ink, style.line_opacity * cover(trace_kind::line, trace, x, y));
        }
        return colour;
    }

    //! As two lights add, so that neither trace hides the other.
    __host__ __device__ static uint32_t screened(uint32_t a, uint32_t b)
    {
        uint32_t sum = 0;
        for (unsigned shift = 0; shift < 24; shift += 8) {
            sum |= (255 - (~a >> shift & 255) * (~b >> shift & 255) / 255) << shift;
        }
        return sum;
    }
};

} // namespace

void measure_traces(const dsp::trace_curves& curves,
                    const trace_view& view,
                    int cursor_column,
                    unsigned cursor_point,
                    extremes* spans,
                    chart_figures* figures,
                    cudaStream_t stream)
{
    const int width = view.panel.width;
    const auto measure = [&](trace_kind kind, const point_range& points, bool is_shown) {
        const double whole = points.to - points.from;
        const double per_pixel = whole * view.across.size() / width;
        dsp::reduce(span_in_pixel{ curves,
                                   kind,
                                   is_shown,
                                   dsp::divider(width),
                                   std::llround((points.from + whole * view.across.from) *
                                                dsp::one_sample),
                                   std::llround(per_pixel * dsp::one_sample) + 1,
                                   spans + span_index(kind, 0, curves.traces, width, 0) },
                    curves.traces * width,
                    static_cast<unsigned>(per_pixel) + 3,
                    1,
                    stream);
    };
    measure(trace_kind::line, view.line, true);
    measure(trace_kind::max_hold, view.holds, view.shows_max_hold);
    measure(trace_kind::min_hold, view.holds, view.shows_min_hold);
    dsp::reduce(figures_of_spans{ {},
                                  curves,
                                  spans,
                                  view.followed,
                                  width,
                                  cursor_column,
                                  cursor_point,
                                  figures },
                1,
                view.spans_for(curves.traces),
                1,
                stream);
}

void paint_traces(const picture& target,
                  const rectangle& panel,
                  const part_in_view& across,
                  unsigned traces,
                  const extremes* spans,
                  const trace_style& style,
                  cudaStream_t stream)
{
    paint_each_pixel(
        target,
        paint_trace_pixel{ panel, { across, panel.width }, traces, spans, style },

        stream);
}

} // namespace gr::cuda::plot
