// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/tiles.cuh"
#include "dsp/detectors/flags.cuh"
#include "dsp/detectors/ranked_flags.h"

namespace gr::cuda::dsp {

//! A number for each thread of a tile, and their sums.
struct thread_counts {
    static constexpr unsigned group = 16;

    unsigned of_thread[block_threads];
    unsigned of_group[block_threads / group];

    //! A phase that takes in count(thread).
    template <class Count>
    __host__ __device__ void fill(const Count& count)
    {
        each_thread([&](unsigned thread) { of_thread[thread] = count(thread); });
        tile_loop(block_threads / group, [&](unsigned index) {
            of_group[index] = sum(of_thread + index * group, group);
        });
        tile_barrier();
    }

    __host__ __device__ unsigned before(unsigned thread) const
    {
        return sum(of_group, thread / group) +
               sum(of_thread + thread / group * group, thread % group);
    }

    __host__ __device__ unsigned total() const { return before(block_threads); }

private:
    __host__ __device__ static unsigned sum(const unsigned* values, unsigned count)
    {
        unsigned result = 0;
        for (unsigned index = 0; index < count; ++index) {
            result += values[index];
        }
        return result;
    }
};

//! Words in tiles, in which each thread has a few in a row.
struct tiled_words {
    static constexpr unsigned per_thread = 4;

    const uint32_t* words;
    unsigned count;

    __host__ __device__ unsigned tiles() const
    {
        return divide_up(count, block_threads * per_thread);
    }

    __host__ __device__ static unsigned first_of(unsigned tile, unsigned thread)
    {
        return (tile * block_threads + thread) * per_thread;
    }

    __host__ __device__ uint32_t at(unsigned index) const
    {
        return index < count ? read_only(words + index) : 0;
    }

    __host__ __device__ void count_into(thread_counts& counts, unsigned tile) const
    {
        counts.fill([&](unsigned thread) {
            unsigned flags = 0;
            GR_CUDA_UNROLL
            for (unsigned step = 0; step < per_thread; ++step) {
                flags += ones_in(at(first_of(tile, thread) + step));
            }
            return flags;
        });
    }
};

// A call has few enough tiles that each can add up the counts of those before it, which
// saves the launch of a scan.
template <class Visitor>
struct ranking_tile {
    struct shared {
        thread_counts earlier_tiles;
        thread_counts own;
    };

    tiled_words flags;
    const unsigned* tile_counts;
    Visitor visitor; //!< has word(index, flags, rank) and total(flags)

    __host__ __device__ void operator()(unsigned tile, shared& memory) const
    {
        const bool is_last = tile + 1 == flags.tiles();
        if (tile_counts[tile] == 0 && !is_last) {
            return;
        }
        memory.earlier_tiles.fill([&](unsigned thread) {
            unsigned count = 0;
            for (unsigned other = thread; other < tile; other += block_threads) {
                count += read_only(tile_counts + other);
            }
            return count;
        });
        flags.count_into(memory.own, tile);
        each_thread([&](unsigned thread) {
            unsigned rank = memory.earlier_tiles.total() + memory.own.before(thread);
            GR_CUDA_NO_UNROLL
            for (unsigned step = 0; step < tiled_words::per_thread; ++step) {
                const unsigned index = tiled_words::first_of(tile, thread) + step;
                if (const uint32_t word = flags.at(index); word != 0) {
                    visitor.word(index, word, rank);
                    rank += ones_in(word);
                }
            }
            if (is_last && thread == block_threads - 1) {
                visitor.total(rank);
            }
        });
    }
};

template <class Mark, class Describe>
struct page_writer {
    mark_page<Mark> page;
    Describe describe;

    __host__ __device__ void word(unsigned index, uint32_t flags, unsigned rank) const
    {
        for (; flags != 0 && rank < page.first + page.room; flags &= flags - 1, ++rank) {
            if (rank >= page.first) {
                page.cells[1 + rank - page.first] =
                    describe(index * word_flags + earliest_flag(flags));
            }
        }
    }

    __host__ __device__ void total(unsigned marks) const { page.cells[0].item = marks; }
};

template <class Visitor>
void ranked_flags::visit(const Visitor& visitor, cudaStream_t stream) const
{
    const tiled_words flags{ d_words.data(), d_word_count };
    for_each_tile(ranking_tile<Visitor>{ flags, d_tile_counts.data(), visitor },
                  flags.tiles(),
                  stream);
}

template <class Mark, class Describe>
void ranked_flags::list(const mark_page<Mark>& page,
                        const Describe& describe,
                        cudaStream_t stream) const
{
    visit(page_writer<Mark, Describe>{ page, describe }, stream);
}

} // namespace gr::cuda::dsp
