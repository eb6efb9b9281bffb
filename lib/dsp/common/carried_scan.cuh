// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/carried_scan.h"
#include "dsp/common/chunks.cuh"

/*
 * A recurrence for carried_scan has
 *   value                         what it reads and writes at each step
 *   state                         whose {} is the first, and the summary of no input
 *   load(index), store(index, v)  where the index is step * channels + channel
 *   step(state, value)            the next state
 *   summary(chunk)                the state after a chunk, from {}
 *   follow(state, bits, summary)  the state after 2^bits chunks that have that summary
 *   apply(state, chunk&)          turns a chunk's inputs into its outputs
 * One that keeps only a little of a chunk, such as a bit for each step, has no apply()
 * or store(), but digest(state, chunk, its first step, channel).
 *
 * One kernel summarises each tile, a second scans the summaries, and a third applies
 * them. This is not cub::DeviceScan, which would have to carry and multiply a filter's
 * decay where `bits` looks it up, and whose rounding varies from run to run.
 * `gr_cuda_bench --only cub` measures both.
 */
namespace gr::cuda::dsp {

constexpr unsigned most_scan_tile_bits = 12;
//! follow() gets fewer bits than this.
constexpr unsigned scan_levels = block_thread_bits + most_scan_tile_bits;
static_assert(chunk_steps << scan_levels == most_steps_in_a_pass);

template <class Recurrence, class = void>
constexpr bool has_digest = false;
template <class Recurrence>
constexpr bool has_digest<Recurrence, std::void_t<decltype(&Recurrence::digest)>> = true;

template <class Recurrence>
struct scan_pass {
    using value = typename Recurrence::value;
    using state = typename Recurrence::state;

    Recurrence recurrence;
    tile_layout layout;
    unsigned first; //!< of the call's steps
    unsigned steps;
    state* summaries;
    state* ends;
    typename channel_state<state>::step carried;

    __host__ __device__ unsigned tiles() const
    {
        return divide_up(steps, layout.steps());
    }

    __host__ __device__ unsigned index_of(unsigned step, unsigned channel) const
    {
        return (first + step) * layout.channels + channel;
    }

    //! Keeps the last state. \p now is the one before \p step, in the last chunk.
    __host__ __device__ void finish(state now, unsigned step, unsigned channel) const
    {
        GR_CUDA_NO_UNROLL
        for (; step < steps; ++step) {
            now = recurrence.step(now, recurrence.load(index_of(step, channel)));
        }
        carried.after[channel] = now;
    }

    void run_on_cpu(unsigned channel) const
    {
        state now = carried.before[channel];
        for (unsigned start = 0; start < steps; start += chunk_steps) {
            const unsigned count = std::min(chunk_steps, steps - start);
            chunk<value> values{};
            for (unsigned step = 0; step < count; ++step) {
                values.at[step] = recurrence.load(index_of(start + step, channel));
            }
            if (start + count == steps) {
                finish(now, start, channel);
            }
            const state summary = recurrence.summary(values);
            if constexpr (has_digest<Recurrence>) {
                recurrence.digest(now, values, first + start, channel);
            } else {
                recurrence.apply(now, values);
                for (unsigned step = 0; step < count; ++step) {
                    recurrence.store(index_of(start + step, channel), values.at[step]);
                }
            }
            now = recurrence.follow(now, 0, summary);
        }
    }
};

template <class Recurrence>
union scan_cells {
    tile_cells<typename Recurrence::value> values;
    typename Recurrence::state states[block_threads];
};

//! The state before this lane, if the first has \p initial and each takes 2^bits chunks.
template <class Recurrence, class State>
__device__ State state_before_lane(const Recurrence& recurrence,
                                   const tile_thread& me,
                                   State* cells,
                                   const State& initial,
                                   unsigned bits,
                                   const State& summary)
{
    // Each lane hands its summary to the next, so that the first can hold `initial`.
    __syncthreads();
    cells[threadIdx.x] = summary;
    __syncthreads();
    State now = me.lane == 0 ? initial : cells[threadIdx.x - me.sides];
#pragma unroll 1
    for (unsigned gap = me.sides; gap < block_threads; gap *= 2, ++bits) {
        __syncthreads();
        cells[threadIdx.x] = now;
        __syncthreads();
        if (threadIdx.x >= gap) {
            now = recurrence.follow(cells[threadIdx.x - gap], bits, now);
        }
    }
    __syncthreads();
    return now;
}

//! For every tile but the last, which alone may be short.
template <class Recurrence>
__global__ void __launch_bounds__(block_threads)
    summarise_tiles(const __grid_constant__ scan_pass<Recurrence> pass)
{
    __shared__ scan_cells<Recurrence> cells;
    const tile_thread me(pass.layout);
    const unsigned origin = pass.index_of(me.tile * pass.layout.steps(), me.channel);
    auto now = pass.recurrence.summary(
        me.load(cells.values, pass.layout.steps(), [&](unsigned, size_t offset) {
            return pass.recurrence.load(origin + offset);
        }));
#pragma unroll 1
    for (unsigned bits = 0; bits < pass.layout.lane_bits(); ++bits) {
        __syncthreads();
        cells.states[threadIdx.x] = now;
        __syncthreads();
        if (me.lane < me.lanes >> (bits + 1)) {
            const auto* pair = &cells.states[2 * me.lane * me.sides + me.side];
            now = pass.recurrence.follow(pair[0], bits, pair[me.sides]);
        }
    }
    if (me.lane == 0 && me.has_channel) {
        pass.summaries[me.tile * pass.layout.channels + me.channel] = now;
    }
}

//! One tile of \p layout holds all the summaries, 2^run_bits to a lane.
template <class Recurrence>
__global__ void __launch_bounds__(block_threads)
    scan_summaries(const __grid_constant__ scan_pass<Recurrence> pass,
                   tile_layout layout,
                   unsigned run_bits)
{
    using state = typename Recurrence::state;
    constexpr unsigned loads_at_once = sizeof(state) <= 16 ? 8 : 1;
    __shared__ state cells[block_threads];
    const tile_thread me(layout);
    const unsigned tile_bits = pass.layout.lane_bits();
    const unsigned begin = me.lane << run_bits;
    const unsigned end =
        me.has_channel ? min(begin + (1U << run_bits), pass.tiles() - 1) : 0;
    const state* __restrict__ summaries = pass.summaries;
    state* __restrict__ ends = pass.ends;

    // A run that is cut short gives a wrong summary, but only to lanes that have no
    // tiles.
    state now{};
#pragma unroll loads_at_once
    for (unsigned tile = begin; tile < end; ++tile) {
        now = pass.recurrence.follow(
            now, tile_bits, summaries[tile * layout.channels + me.channel]);
    }
    const state initial = me.has_channel ? pass.carried.before[me.channel] : state{};
    now =
        state_before_lane(pass.recurrence, me, cells, initial, tile_bits + run_bits, now);
#pragma unroll loads_at_once
    for (unsigned tile = begin; tile < end; ++tile) {
        const unsigned index = tile * layout.channels + me.channel;
        now = pass.recurrence.follow(now, tile_bits, summaries[index]);
        ends[index] = now;
    }
}

template <class Recurrence>
__global__ void __launch_bounds__(block_threads)
    apply_to_tiles(const __grid_constant__ scan_pass<Recurrence> pass)
{
    using state = typename Recurrence::state;
    __shared__ scan_cells<Recurrence> cells;
    const tile_thread me(pass.layout);
    const unsigned channels = pass.layout.channels;
    // Backwards, as the tiles that were summarised last may still be in the cache.
    const unsigned tile = pass.tiles() - 1 - me.tile;
    const unsigned start = tile * pass.layout.steps();
    const unsigned steps = pass.steps - start;
    const unsigned origin = pass.index_of(start, me.channel);
    state initial{};
    if (me.lane == 0 && me.has_channel) {
        initial = tile == 0 ? pass.carried.before[me.channel]
                            : pass.ends[(tile - 1) * channels + me.channel];
    }
    auto values = me.load(cells.values, steps, [&](unsigned, size_t offset) {
        return pass.recurrence.load(origin + offset);
    });
    const state before = state_before_lane(
        pass.recurrence, me, cells.states, initial, 0, pass.recurrence.summary(values));
    if constexpr (!has_digest<Recurrence>) {
        pass.recurrence.apply(before, values);
        me.store(cells.values, values, steps, [&](size_t offset, auto value) {
            pass.recurrence.store(origin + offset, value);
        });
    } else if (const unsigned own = me.lane * chunk_steps;
               me.has_channel && own < steps) {
        pass.recurrence.digest(before, values, pass.first + start + own, me.channel);
    }
    if (me.has_channel && me.lane == (steps - 1) / chunk_steps) {
        pass.finish(before, start + me.lane * chunk_steps, me.channel);
    }
}

template <class Recurrence>
void launch_scan(const scan_pass<Recurrence>& pass, cudaStream_t stream)
{
    const unsigned groups = pass.layout.groups();
    if (const unsigned summaries = pass.tiles() - 1; summaries > 0) {
        const unsigned lane_bits = std::clamp(
            bits_for(summaries), block_thread_bits - most_side_bits, block_thread_bits);
        const tile_layout across(pass.layout.channels, block_thread_bits - lane_bits);
        const unsigned run_bits = std::max(bits_for(summaries), lane_bits) - lane_bits;
        summarise_tiles<<<summaries * groups, block_threads, 0, stream>>>(pass);
        scan_summaries<<<across.groups(), block_threads, 0, stream>>>(
            pass, across, run_bits);
    }
    apply_to_tiles<<<pass.tiles() * groups, block_threads, 0, stream>>>(pass);
}

template <class State>
carried_scan<State>::carried_scan(unsigned channels)
    : d_channels(channels),
      d_most_tiles(divide_up(1U << most_scan_tile_bits, tile_layout(channels).groups())),
      d_summaries(size_t{ d_most_tiles } * channels),
      d_ends(size_t{ d_most_tiles } * channels),
      d_state(channels)
{
}

template <class State>
template <class Recurrence>
void carried_scan<State>::run(const Recurrence& recurrence,
                              unsigned steps,
                              cudaStream_t stream)
{
    const tile_layout layout(d_channels);
    const unsigned most_steps = d_most_tiles * layout.steps();
    for (unsigned first = 0; first < steps; first += most_steps) {
        const scan_pass<Recurrence> pass{ recurrence,
                                          layout,
                                          first,
                                          std::min(most_steps, steps - first),
                                          d_summaries.data(),
                                          d_ends.data(),
                                          d_state.advance() };
        launch(
            stream,
            [&] { launch_scan(pass, stream); },
            [=] {
                for (unsigned channel = 0; channel < layout.channels; ++channel) {
                    pass.run_on_cpu(channel);
                }
            });
    }
}

} // namespace gr::cuda::dsp
