// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"
#include "dsp/common/ports.cuh"
#include "dsp/common/prefetch.cuh"
#include "dsp/common/tile_loops.cuh"
#include "dsp/filters/sliding_window.cuh"

// Seen as rows of one sample a channel, the input gives each column a FIR filter. Frames
// that are a whole number of rows apart share their samples, so a thread makes several.
namespace gr::cuda::dsp {

constexpr unsigned frames_per_thread = 8;
constexpr unsigned taps_per_chunk = frames_per_thread;

//! Loads the chunks of one column from a table of \p width columns, for slide_window().
struct column_taps {
    const float* first;
    unsigned width;

    __host__ __device__ __forceinline__ void
    operator()(int position, float (&chunk)[taps_per_chunk]) const
    {
        GR_CUDA_UNROLL
        for (int index = 0; index < static_cast<int>(taps_per_chunk); ++index) {
            chunk[index] =
                read_only(first + (position + index) * static_cast<int>(width));
        }
    }
};

struct filter_column {
    filter_input<float2> in;
    const float* taps; //!< by branch, position and column
    unsigned taps_per_branch;
    unsigned branches;
    unsigned stride;
    unsigned hop;
    divider channels;
    divider alignments;
    unsigned first_slot;
    float2* out;
    unsigned frames;

    /*!
     * A thread block calls this for its \p count frames. The compiler spreads a thread's
     * loads through its loop, so each batch of them would wait for the memory in turn.
     */
    template <class Load>
    __host__ __device__ void
    prefetch_newest(const Load& load, unsigned first_frame, unsigned count) const
    {
        constexpr unsigned line = cache_line_bytes / sizeof(float2);
        const unsigned first = in.start + first_frame * hop +
                               (taps_per_branch * stride - 1) * channels.value();
        tile_loop(divide_up(count * hop, line), [&](unsigned number) {
            if (const unsigned item = first + number * line; item < in.count) {
                prefetch_port(load, in.items, item);
            }
        });
    }

    /*!
     * Calls keep(frame, value), where keep is keeper_of(slot), for each of the thread's
     * frames that the call has.
     */
    template <class Load, class KeeperOf>
    __host__ __device__ __forceinline__ void
    filter(const Load& load, unsigned thread, const KeeperOf& keeper_of) const
    {
        const unsigned width = channels.value();
        const auto [rest, column] = channels.divide(thread);
        const auto [run, alignment] = alignments.divide(rest);
        const unsigned first_frame =
            run * frames_per_thread * alignments.value() + alignment;
        if (first_frame >= frames) {
            return;
        }
        float2 sums[frames_per_thread]{};
        for (unsigned branch = 0; branch < branches; ++branch) {
            const int first = first_frame * hop + branch * width + column;
            const int step = stride * width;
            const float* own_taps = taps + branch * taps_per_branch * width + column;
            const auto slide = [&](const auto& sample) {
                slide_window<float>(
                    sums, taps_per_branch, sample, column_taps{ own_taps, width });
            };
            const int oldest = in.start + first;
            const int64_t rows = taps_per_branch + frames_per_thread - 1;
            if (oldest >= 0 && oldest + (rows - 1) * step < in.count) {
                slide([&](int row) {
                    return read_port(load, in.items, ptrdiff_t{ oldest } + row * step);
                });
            } else {
                slide([&](int row) {
                    const unsigned item = oldest + row * step;
                    return item < in.count ? read_port(load, in.items, item) : float2{};
                });
            }
        }
        const auto keep =
            keeper_of(channels.divide(first_slot + alignment * hop + column).remainder);
        GR_CUDA_UNROLL
        for (unsigned index = 0; index < frames_per_thread; ++index) {
            if (const unsigned frame = first_frame + index * alignments.value();
                frame < frames) {
                keep(frame, sums[index]);
            }
        }
    }

    __host__ __device__ void operator()(unsigned thread) const
    {
        filter(own_pointers{}, thread, [&](unsigned slot) {
            return [&, slot](unsigned frame, float2 value) {
                out[frame * channels.value() + slot] = value;
            };
        });
    }
};

} // namespace gr::cuda::dsp
