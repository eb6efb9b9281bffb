// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"
#include "runtime/device_table.h"
#include "runtime/gpu_probe.h"

namespace gr::cuda::dsp {

/*!
 * Where the tiles of one launch tell their totals to later ones. A word has 32 bits of a
 * total, and above them a bit for each tile that is in it, so it needs no fence.
 */
struct tally_board {
    static constexpr unsigned group_tiles = 32;
    static constexpr unsigned most_tiles = 1 << 14;

    unsigned tiles;
    unsigned blocks; //!< of threads, which the launch must have
    uint64_t* words; //!< zeros, for the tiles taken, then each group, and then each tile
    uint64_t* stale; //!< the next launch's, which this one clears
    unsigned stale_count;

    //! Where a tally begins, if each has \p parts words.
    __host__ __device__ static unsigned of_group(unsigned group, unsigned parts)
    {
        return 1 + group * parts;
    }
    __host__ __device__ unsigned of_tile(unsigned tile, unsigned parts) const
    {
        return of_group(divide_up(tiles, group_tiles) + tile, parts);
    }
};

//! Gives each launch a board, for totals of up to 64 bits. All must be on one stream.
class tile_tallies
{
public:
    tally_board board_for(unsigned tiles)
    {
        std::swap(d_newest, d_spare);
        const tally_board board{
            tiles, std::min(tiles, d_most_blocks), d_newest.data(), d_spare.data(), d_used
        };
        d_used = tiles > 1 ? words_for(tiles) : 0;
        return board;
    }

private:
    static unsigned words_for(unsigned tiles)
    {
        return tally_board{ tiles, 0, nullptr, nullptr, 0 }.of_tile(tiles, 2);
    }

    static device_array<uint64_t> cleared()
    {
        return device_table(std::vector<uint64_t>(words_for(tally_board::most_tiles)));
    }

    //! Any number gives the same results. More would leave each too few tiles to overlap.
    static unsigned quickest_blocks()
    {
        constexpr unsigned per_multiprocessor = 6;
        static const unsigned multiprocessors =
            active_backend().is_gpu() ? device_properties().multiProcessorCount : 1;
        return per_multiprocessor * multiprocessors;
    }

    unsigned d_most_blocks = quickest_blocks();
    device_array<uint64_t> d_newest = cleared();
    device_array<uint64_t> d_spare = cleared();
    unsigned d_used = 0;
};

} // namespace gr::cuda::dsp
