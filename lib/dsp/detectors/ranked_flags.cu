// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/detectors/ranked_flags.cuh"

namespace gr::cuda::dsp {
namespace {

struct counting_tile {
    using shared = thread_counts;

    tiled_words flags;
    unsigned* tile_counts;

    __host__ __device__ void operator()(unsigned tile, shared& counts) const
    {
        flags.count_into(counts, tile);
        tile_loop(1, [&](unsigned) { tile_counts[tile] = counts.total(); });
    }
};

struct rank_writer {
    unsigned* ranks;

    __host__ __device__ void word(unsigned index, uint32_t /*flags*/, unsigned rank) const
    {
        ranks[index] = rank;
    }
    __host__ __device__ static void total(unsigned /*flags*/) {}
};

} // namespace

uint32_t* ranked_flags::reset(unsigned words, cudaStream_t stream)
{
    d_word_count = words;
    return d_words.at_least(words, stream);
}

void ranked_flags::count(cudaStream_t stream)
{
    const tiled_words flags{ d_words.data(), d_word_count };
    const unsigned tiles = flags.tiles();
    for_each_tile(
        counting_tile{ flags, d_tile_counts.at_least(tiles, stream) }, tiles, stream);
}

void ranked_flags::rank_words(unsigned* ranks, cudaStream_t stream) const
{
    visit(rank_writer{ ranks }, stream);
}

} // namespace gr::cuda::dsp
