// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/displays/phosphor.h"

#include "dsp/common/indexing.h"
#include "dsp/common/tally.cuh"
#include "dsp/common/tiles.cuh"
#include "runtime/device_table.h"

/*
 * A sweep is drawn in pieces, each within one column and no longer than a sample. A piece
 * lights a run of levels, however long, with two additions: its dwell at the first, and
 * the opposite after the last. A frame sums those steps up each column.
 */
namespace gr::cuda::dsp {
namespace {

constexpr unsigned screen_levels = phosphor_glow::levels;
constexpr unsigned strip_columns = 16;

//! A tile has a strip of columns of one trace, and some of the sweeps.
struct draw_strip {
    struct shared {
        int steps[screen_levels][strip_columns];
        float most[strip_columns];
        float least[strip_columns];
    };

    trace_samples samples;
    sweep_list sweeps;
    trace_curves curves;
    divider traces;
    divider strips;
    divider column_pieces;
    unsigned tile_sweeps;
    sweep_time piece_time;
    float bottom;
    float levels_per_unit;
    unsigned long long* steps;
    phosphor::fading* fading;

    __host__ __device__ void operator()(unsigned tile, shared& strip) const
    {
        const auto place = traces.divide(tile);
        const auto group = strips.divide(place.quotient);
        const unsigned trace = place.remainder;
        const unsigned first_column = group.remainder * strip_columns;
        const unsigned first_sweep = group.quotient * tile_sweeps;
        tile_loop(screen_levels * strip_columns, [&](unsigned cell) {
            strip.steps[cell / strip_columns][cell % strip_columns] = 0;
            if (cell < strip_columns) {
                strip.most[cell] = -INFINITY;
                strip.least[cell] = INFINITY;
            }
        });
        tile_barrier();

        // A thread has one piece of every few sweeps.
        const unsigned end = lesser(first_sweep + tile_sweeps, sweeps.count);
        const unsigned lanes = lesser(block_threads / strip_columns, end - first_sweep);
        const unsigned pieces = column_pieces.value();
        tile_loop(lanes * strip_columns * pieces, [&](unsigned index) {
            const auto [row, piece] = column_pieces.divide(index);
            const unsigned column = row % strip_columns;
            const sweep_time offset =
                ((first_column + column) * pieces + piece) * piece_time;
            extremes all;
            for (unsigned sweep = first_sweep + row / strip_columns; sweep < end;
                 sweep += lanes) {
                if (const extremes span = span_of(trace, sweep, offset);
                    span.has_values()) {
                    all = all.with(span);
                    light(strip, column, span);
                }
            }
            raise_tally(strip.most[column], all.most);
            lower_tally(strip.least[column], all.least);
        });
        tile_barrier();

        tile_loop(screen_levels * strip_columns, [&](unsigned cell) {
            const unsigned level = cell / strip_columns;
            const unsigned column = first_column + cell % strip_columns;
            if (const int step = strip.steps[level][cell % strip_columns]; step != 0) {
                add_to_tally(
                    steps[(trace * screen_levels + level) * curves.hold_points + column],
                    step);
            }
            if (level == 0 && strip.least[cell] <= strip.most[cell]) {
                raise_tally(curves.of(trace_kind::max_hold, trace)[column],
                            strip.most[cell]);
                lower_tally(curves.of(trace_kind::min_hold, trace)[column],
                            strip.least[cell]);
                raise_tally(fading->drawn.most, strip.most[cell]);
                lower_tally(fading->drawn.least, strip.least[cell]);
            }
        });
    }

    //! A piece belongs to the call that has the first sample at or after its start.
    __host__ __device__ extremes span_of(unsigned trace,
                                         unsigned sweep,
                                         sweep_time offset) const
    {
        const sweep_time start = sweeps[sweep];
        const sweep_time time = start + offset;
        const int before = sample_before(time);
        float values[3];
        if (before >= 0 && before < samples.count - 2) {
            const float* first = samples.first[trace] + before * samples.stride;
            GR_CUDA_UNROLL
            for (int later = 0; later < 3; ++later) {
                values[later] = read_only(first + later * samples.stride);
            }
        } else if (const int next = sample_after(time); start != no_sweep &&
                                                        next < samples.count &&
                                                        (sweep > 0 || next >= 0)) {
            GR_CUDA_UNROLL
            for (int later = 0; later < 3; ++later) {
                values[later] =
                    samples.at(trace, lesser(before + later, samples.count - 1));
            }
        } else {
            return {};
        }
        const float a = finite_or_nan(values[0]);
        const float b = finite_or_nan(values[1]);
        const float c = finite_or_nan(values[2]);
        const float from = fraction_of(time);
        const float to = fraction_of(time + piece_time);
        const bool passes_b = sample_before(time + piece_time) > sample_before(time);
        const float first = between(a, b, from);
        const float middle = passes_b ? b : first;
        const float last = passes_b ? between(b, c, to) : between(a, b, to);
        return { fminf(fminf(first, middle), last), fmaxf(fmaxf(first, middle), last) };
    }

    __host__ __device__ static int dwell_over(int levels)
    {
#ifdef __CUDA_ARCH__
        return __float2int_rn(__fdividef(screen_levels, levels));
#else
        return (screen_levels + levels / 2) / levels;
#endif
    }

    __host__ __device__ void light(shared& strip, unsigned column, extremes span) const
    {
        const float low = (span.least - bottom) * levels_per_unit;
        const float high = (span.most - bottom) * levels_per_unit;
        if (!(high >= 0 && low <= screen_levels)) {
            return;
        }
        const auto first = static_cast<int>(fminf(fmaxf(low, 0), screen_levels - 1));
        const auto end = static_cast<int>(fminf(high, screen_levels - 1)) + 1;
        const int dwell = dwell_over(end - first);
        add_to_tally(strip.steps[first][column], dwell);
        if (end < static_cast<int>(screen_levels)) {
            add_to_tally(strip.steps[end][column], -dwell);
        }
    }
};

struct settle_fading {
    phosphor::fading* fading;
    float kept;
    bool blanks;

    __host__ __device__ void operator()(size_t /*only*/) const
    {
        const float owed = fading->owed * kept;
        const extremes drawn = fading->drawn;
        extremes recent = fading->recent;
        if (drawn.has_values()) {
            const float moved = 1 - sqrtf(sqrtf(owed));
            recent = drawn.with(recent.has_values()
                                    ? extremes{ between(recent.least, drawn.least, moved),
                                                between(recent.most, drawn.most, moved) }
                                    : drawn);
        }
        const bool fades = drawn.has_values();
        *fading = { {}, recent, fades ? 1 : owed, blanks ? 0 : fades ? owed : 1 };
    }
};

struct light_column {
    unsigned long long* steps;
    float* cells;
    divider columns;
    const phosphor::fading* fading;

    __host__ __device__ void operator()(unsigned index) const
    {
        constexpr unsigned in_flight = 16;
        constexpr float brightest_share = 0.04F; // of a column's dwell
        const auto [trace, column] = columns.divide(index);
        const unsigned first = trace * screen_levels * columns.value() + column;
        unsigned long long dwell = 0;
        unsigned long long total = 0;
        for (unsigned level = 0; level < screen_levels; ++level) {
            total += dwell += steps[first + level * columns.value()];
        }
        const float brightest = brightest_share * roughly(total);
        const float kept = fading->kept;
        dwell = 0;
        for (unsigned level = 0; level < screen_levels; level += in_flight) {
            unsigned long long loaded[in_flight];
            float faded[in_flight];
            GR_CUDA_UNROLL
            for (unsigned turn = 0; turn < in_flight; ++turn) {
                loaded[turn] = steps[first + (level + turn) * columns.value()];
                faded[turn] = kept * cells[first + (level + turn) * columns.value()];
            }
            GR_CUDA_UNROLL
            for (unsigned turn = 0; turn < in_flight; ++turn) {
                dwell += loaded[turn];
                steps[first + (level + turn) * columns.value()] = 0;
                cells[first + (level + turn) * columns.value()] = fmaxf(
                    faded[turn], dwell > 0 ? glow_for(roughly(dwell) / brightest) : 0);
            }
        }
    }

    __host__ __device__ static float glow_for(float of_brightest)
    {
        constexpr float decades = 2.5F;
        const float share = fminf(fmaxf(1 + log10f(of_brightest) / decades, 0), 1);
        return phosphor::faintest + (1 - phosphor::faintest) * share;
    }

    //! A conversion from 64 bits would take the fp64 pipe.
    __host__ __device__ static float roughly(unsigned long long count)
    {
        return static_cast<float>(static_cast<uint32_t>(count >> 32)) * 0x1p32F +
               static_cast<float>(static_cast<uint32_t>(count));
    }
};

} // namespace

// Each sample costs a piece for each column that it spans, so a short sweep has fewer.
unsigned phosphor::columns_for(double sweep_samples)
{
    return sweep_samples > 256 ? 2048 : 1024;
}

phosphor::phosphor(unsigned traces, double sweep_samples, cudaStream_t stream)
    : d_traces(traces),
      d_sweep_samples(sweep_samples),
      d_columns(columns_for(sweep_samples)),
      d_stream(stream),
      d_steps(device_table(std::vector<unsigned long long>(step_count()))),
      d_cells(device_table(std::vector<float>(step_count()))),
      d_fading(device_table(std::vector<fading>(1))),
      d_glow{ d_cells.data(), d_columns, d_bottom, d_top }
{
}

size_t phosphor::step_count() const
{
    return size_t{ d_traces } * screen_levels * d_columns;
}

unsigned phosphor::column_pieces() const
{
    return static_cast<unsigned>(std::ceil(d_sweep_samples / d_columns));
}

int phosphor::most_samples() const
{
    const double pieces = active_backend().is_gpu() ? 1 << 27 : 1 << 20;
    return static_cast<int>(pieces / (d_traces * d_columns * column_pieces()) *
                            d_sweep_samples);
}

void phosphor::set_range(float bottom, float top)
{
    if (bottom != d_bottom || top != d_top) {
        active_backend().zero(
            d_steps.data(), step_count() * sizeof(*d_steps.data()), d_stream);
        d_bottom = bottom;
        d_top = top;
    }
}

void phosphor::draw(const trace_samples& samples,
                    const sweep_list& sweeps,
                    const trace_curves& curves)
{
    constexpr unsigned tile_pieces = 1 << 16; // well above the cells that it hands over
    const unsigned pieces = column_pieces();
    const unsigned tile_sweeps = divide_up(tile_pieces, strip_columns * pieces);
    const unsigned strips = d_columns / strip_columns;
    for_each_tile(draw_strip{ samples,
                              sweeps,
                              curves,
                              divider(d_traces),
                              divider(strips),
                              divider(pieces),
                              tile_sweeps,
                              static_cast<sweep_time>(std::ceil(
                                  d_sweep_samples / (d_columns * pieces) * one_sample)),
                              d_bottom,
                              screen_levels / (d_top - d_bottom),
                              d_steps.data(),
                              d_fading.data() },
                  d_traces * strips * divide_up(sweeps.count, tile_sweeps),
                  d_stream);
}

void phosphor::advance(float kept)
{
    const bool blanks = d_glow.bottom != d_bottom || d_glow.top != d_top;
    for_each_index(settle_fading{ d_fading.data(), kept, blanks }, 1, d_stream);
    for_each_index(
        light_column{
            d_steps.data(), d_cells.data(), divider(d_columns), d_fading.data() },
        d_traces * d_columns,
        d_stream);
    d_glow.bottom = d_bottom;
    d_glow.top = d_top;
}

} // namespace gr::cuda::dsp
