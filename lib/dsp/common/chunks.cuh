// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"
#include "dsp/common/launch.cuh"

#include <algorithm>

// For kernels in which a thread takes a chunk of consecutive steps of one channel. A
// thread block takes a tile: a few channels side by side, and of each a chunk for each
// lane.
namespace gr::cuda::dsp {

constexpr unsigned chunk_steps = 16;
constexpr unsigned block_thread_bits = bits_for(block_threads);
constexpr unsigned most_side_bits = 4;

template <class T>
struct chunk {
    T at[chunk_steps];
};

struct tile_layout {
    unsigned channels;
    unsigned side_bits; //!< a tile has 2^side_bits channels

    explicit tile_layout(unsigned channels)
        : tile_layout(channels, std::min(bits_for(channels), most_side_bits))
    {
    }
    tile_layout(unsigned channels, unsigned side_bits)
        : channels(channels), side_bits(side_bits)
    {
    }

    __host__ __device__ unsigned lane_bits() const
    {
        return block_thread_bits - side_bits;
    }
    __host__ __device__ unsigned steps() const { return chunk_steps << lane_bits(); }

    //! The thread blocks that share the channels of one stretch of steps.
    __host__ __device__ unsigned groups() const
    {
        return ((channels - 1) >> side_bits) + 1;
    }
};

//! Shared memory for a tile. A gap after each chunk spreads the lanes over the banks.
template <class T>
using tile_cells = T[block_threads * (chunk_steps + 1)];

//! A thread's place, in a grid of groups() thread blocks for each tile.
struct tile_thread {
    unsigned channels;
    unsigned sides;
    unsigned lanes;
    unsigned side;
    unsigned lane;
    unsigned tile;
    unsigned channel; //!< in the last group, perhaps past the last one
    bool has_channel;

    __device__ explicit tile_thread(const tile_layout& layout)
        : channels(layout.channels),
          sides(1U << layout.side_bits),
          lanes(1U << layout.lane_bits()),
          side(threadIdx.x & (sides - 1)),
          lane(threadIdx.x >> layout.side_bits),
          tile(blockIdx.x / layout.groups()),
          channel(blockIdx.x % layout.groups() * sides + side),
          has_channel(channel < layout.channels)
    {
    }

    //! Where the tile's step \p step of this thread's channel is.
    __device__ unsigned cell(unsigned step) const
    {
        return (step + step / chunk_steps) * sides + side;
    }

    /*!
     * Fills \p cells with read(step, step * channels) for the tile's first \p steps, and
     * then zeros, and returns this thread's chunk. Neighbours read neighbouring values.
     */
    template <class T, class Read>
    __device__ chunk<T> load(tile_cells<T>& cells, unsigned steps, const Read& read) const
    {
        chunk<T> values;
        specialised(steps, [&](const tile_thread& me, const auto& is_wanted) {
#pragma unroll
            for (unsigned turn = 0; turn < chunk_steps; ++turn) {
                const unsigned step = turn * me.lanes + me.lane;
                values.at[turn] = is_wanted(step) ? read(step, me.offset_of(turn)) : T{};
            }
#pragma unroll
            for (unsigned turn = 0; turn < chunk_steps; ++turn) {
                cells[me.cell(me.lane) + turn * cells_per_turn] = values.at[turn];
            }
            __syncthreads();
#pragma unroll
            for (unsigned step = 0; step < chunk_steps; ++step) {
                values.at[step] = cells[me.cell(me.lane * chunk_steps) + step * me.sides];
            }
        });
        return values;
    }

    //! The reverse, by write(step * channels, value). No thread may still read \p cells.
    template <class T, class Write>
    __device__ void store(tile_cells<T>& cells,
                          const chunk<T>& values,
                          unsigned steps,
                          const Write& write) const
    {
        specialised(steps, [&](const tile_thread& me, const auto& is_wanted) {
#pragma unroll
            for (unsigned step = 0; step < chunk_steps; ++step) {
                cells[me.cell(me.lane * chunk_steps) + step * me.sides] = values.at[step];
            }
            __syncthreads();
#pragma unroll
            for (unsigned turn = 0; turn < chunk_steps; ++turn) {
                if (is_wanted(turn * me.lanes + me.lane)) {
                    write(me.offset_of(turn),
                          cells[me.cell(me.lane) + turn * cells_per_turn]);
                }
            }
        });
    }

private:
    __device__ size_t offset_of(unsigned turn) const
    {
        return size_t{ lane * channels } + size_t{ turn * lanes * channels };
    }

    // A whole tile of a lone channel gets a copy of the code in which every offset is a
    // constant. That halves the instructions of a light kernel.
    template <class Act>
    __device__ void specialised(unsigned steps, const Act& act) const
    {
        if (channels == 1 && steps >= block_threads * chunk_steps) {
            tile_thread lone = *this;
            lone.channels = lone.sides = 1;
            lone.lanes = block_threads;
            lone.side = 0;
            act(lone, [](unsigned) { return true; });
        } else {
            const unsigned end = has_channel ? steps : 0;
            act(*this, [end](unsigned step) { return step < end; });
        }
    }

    static_assert((block_threads >> most_side_bits) % chunk_steps == 0);
    static constexpr unsigned cells_per_turn =
        block_threads + block_threads / chunk_steps;
};

} // namespace gr::cuda::dsp
