// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/filters/synthesis_bank.h"

#include "dsp/common/tiles.cuh"
#include "dsp/filters/filter_column.cuh"
#include "dsp/spectra/tile_fft.cuh"
#include "dsp/spectra/tile_fft_plan.h"
#include "runtime/device_table.h"

// An inverse FFT is a forward one of the bins in reverse, which costs nothing to arrange.
namespace gr::cuda::dsp {
namespace {

//! The inputs of some of the forward FFT's points.
struct point_sources {
    static constexpr unsigned most = 256; //!< that a kernel's arguments hold
    const float2* items[most];
    unsigned count; //!< of each one's items
    int start;

    __host__ __device__ float2 at(unsigned point, unsigned frame) const
    {
        const float2* source = items[point];
        const unsigned item = start + frame;
        return source != nullptr && item < count ? read_only(source + item) : float2{};
    }
};

point_sources
sources_of(const synthesis_call& call, unsigned bins, unsigned first, int start)
{
    point_sources sources{ {}, call.in.count, start };
    for (unsigned point = first; point < std::min(bins, first + point_sources::most);
         ++point) {
        sources.items[point - first] = call.bins[(bins - point) % bins];
    }
    return sources;
}

// With two bins to a channel, even and odd frames filter different halves of the spectra.
// So a thread's frames are two apart, and even and odd taps are a branch each.
struct filter_spectra {
    const float* taps; //!< by branch, position and column
    unsigned taps_per_branch;
    divider channels;
    divider branches;
    unsigned first_parity;
    float2* out;
    unsigned frames;

    //! \p count frames are whole runs of each parity.
    __host__ __device__ unsigned threads_for(unsigned count) const
    {
        return count / frames_per_thread * channels.value();
    }

    //! values_of(bin) runs through the spectra, from the padded past of frame \p first
    //! on.
    template <class ValuesOf>
    __host__ __device__ __forceinline__ void
    filter(unsigned thread, unsigned first, const ValuesOf& values_of) const
    {
        const unsigned width = channels.value();
        const unsigned apart = branches.value();
        const auto [rest, column] = channels.divide(thread);
        const auto [run, parity] = branches.divide(rest);
        const unsigned own = run * frames_per_thread * apart + parity;
        if (first + own >= frames) {
            return;
        }
        const strided values =
            values_of(column + ((first_parity + parity + 1) & (apart - 1)) * width);
        float2 sums[frames_per_thread]{};
        for (unsigned branch = 0; branch < apart; ++branch) {
            const strided rows{ values.first + (own + apart - 1 - branch) * values.step,
                                apart * values.step };
            slide_window<float>(
                sums,
                taps_per_branch,
                [&](int row) { return rows[row]; },
                column_taps{ taps + (branch * taps_per_branch * width + column), width });
        }
        GR_CUDA_UNROLL
        for (unsigned index = 0; index < frames_per_thread; ++index) {
            if (const unsigned frame = first + own + index * apart; frame < frames) {
                out[frame * width + column] = sums[index];
            }
        }
    }
};

struct placed_value {
    float2 value;
    unsigned cell;
};

// Each tile transforms its frames' past again, so that no tile waits for another.
struct synthesize_tile {
    static constexpr unsigned resident_tiles = 4;
    point_sources sources;
    tile_fft fft;
    filter_spectra bank;
    divider spectra; //!< in a tile
    unsigned piece;  //!< the frames that it gives

    __host__ __device__ __forceinline__ void operator()(unsigned tile,
                                                        float2* cells) const
    {
        const unsigned first = tile * piece;
        tile_copy<10>(
            fft.frames * fft.last.radix * fft.part_bins(),
            [&](unsigned index) {
                const auto [point, frame] = spectra.divide(index);
                return placed_value{ sources.at(point, first + frame),
                                     read_only(fft.input_cells + point) +
                                         frame * fft.frame_step };
            },
            [&](unsigned, const placed_value& loaded) {
                cells[loaded.cell] = loaded.value;
            });
        transform_tile(fft, cells, fft.frames, [&](unsigned frame, unsigned bin) {
            return strided{ cells + (frame * fft.frame_step + bin), fft.part_step };
        });
        tile_barrier();
        tile_loop(bank.threads_for(piece), [&](unsigned thread) {
            bank.filter(thread, first, [&](unsigned bin) {
                return strided{ cells + fft.output_cell(bin), fft.frame_step };
            });
        });
    }
};

struct gather_point {
    point_sources sources;
    divider points;
    unsigned bins;
    float2* spectra;

    __host__ __device__ void operator()(unsigned index) const
    {
        const auto [frame, point] = points.divide(index);
        spectra[frame * bins + point] = sources.at(point, frame);
    }
};

struct filter_stored_spectra {
    filter_spectra bank;
    float2* spectra;
    unsigned bins;
    unsigned first;

    __host__ __device__ void operator()(unsigned thread) const
    {
        bank.filter(thread, first, [&](unsigned bin) {
            return strided{ spectra + bin, bins };
        });
    }
};

} // namespace

synthesis_bank::synthesis_bank(unsigned channels,
                               unsigned bins,
                               const std::vector<float>& taps)
    : d_channels(channels),
      d_branches(bins / channels),
      d_rows(divide_up<size_t>(taps.size(), channels)),
      d_taps_per_branch(divide_up(d_rows, d_branches * taps_per_chunk) * taps_per_chunk),
      d_taps([&] {
          std::vector<float> table(size_t{ d_taps_per_branch } * bins);
          for (size_t index = 0; index < taps.size(); ++index) {
              const size_t age = index / channels;
              const size_t row =
                  (age % d_branches + 1) * d_taps_per_branch - 1 - age / d_branches;
              table[row * channels + index % channels] = taps[index];
          }
          return device_table(table);
      }())
{
    const unsigned run = frames_per_thread * d_branches;
    const unsigned past = padded_past();
    const auto piece_in = [&](size_t spectra) {
        return static_cast<unsigned>(spectra > past ? (spectra - past) / run * run : 0);
    };
    if (const tile_fft_shape shape(bins);
        shape.part_bins() > 0 && bins <= point_sources::most) {
        d_piece = piece_in(usual_tile_bytes / shape.frame_bytes());
        if (d_piece < 2 * past) {
            d_piece = piece_in(most_tile_bytes() / shape.frame_bytes());
        }
        if (2 * d_piece > past) {
            d_tile = std::make_unique<tile_fft_plan>(
                shape, d_piece + past, tile_order::frames_together);
            allow_large_tiles<synthesize_tile>();
            return;
        }
    }
    constexpr unsigned stored_points = 1U << 21; // which stay in an H100's L2 cache
    d_piece = piece_in(std::max(stored_points / bins, 2 * past + run));
    d_fft = fft_plan::make(bins, true);
    d_spectra.emplace(size_t{ d_piece + past } * bins);
}

void synthesis_bank::run(const synthesis_call& call, cudaStream_t stream)
{
    const unsigned bins = d_channels * d_branches;
    const int start = call.in.start - static_cast<int>(padded_past() - past());
    const filter_spectra bank{ d_taps.data(),
                               d_taps_per_branch,
                               divider(d_channels),
                               divider(d_branches),
                               static_cast<unsigned>(call.first_frame % 2),
                               call.out,
                               call.frames };
    if (d_tile) {
        const tile_fft& fft = d_tile->fft();
        for_each_tile(synthesize_tile{ sources_of(call, bins, 0, start),
                                       fft,
                                       bank,
                                       divider(fft.frames),
                                       d_piece },
                      divide_up(call.frames, d_piece),
                      d_tile->bytes(),
                      stream);
        return;
    }
    const unsigned run = frames_per_thread * d_branches;
    float2* const spectra = d_spectra->data();
    for (unsigned first = 0; first < call.frames; first += d_piece) {
        const unsigned frames =
            std::min(d_piece, divide_up(call.frames - first, run) * run);
        const unsigned stored = frames + padded_past();
        for (unsigned point = 0; point < bins; point += point_sources::most) {
            const unsigned points = std::min(bins - point, +point_sources::most);
            for_each_index<4>(
                gather_point{
                    sources_of(call, bins, point, start + static_cast<int>(first)),
                    divider(points),
                    bins,
                    spectra + point },
                stored * points,
                stream);
        }
        d_fft->run(spectra, spectra, stored, stream);
        for_each_index(filter_stored_spectra{ bank, spectra, bins, first },
                       bank.threads_for(frames),
                       stream);
    }
}

} // namespace gr::cuda::dsp
