// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/codes/bit_errors.h"

#include "dsp/codes/code.h"
#include "dsp/common/tally.cuh"
#include "dsp/common/tiles.cuh"
#include "dsp/digital/byte_chunks.cuh"

namespace gr::cuda::dsp {
namespace {

constexpr int tile_bytes = tile_chunks * chunk_bytes;

struct count_tile {
    struct shared {
        unsigned counts[block_threads];
    };
    byte_source first;
    byte_source second;
    unsigned long long* errors;

    __host__ __device__ void operator()(unsigned tile, shared& memory) const
    {
        const int start = static_cast<int>(tile) * tile_bytes - lead_of(first.bytes);
        each_thread([&](unsigned thread) {
            const thread_chunks ones(first, start, tile_chunks, thread);
            const thread_chunks others(second, start, tile_chunks, thread);
            unsigned count = 0;
            GR_CUDA_UNROLL
            for (unsigned word = 0; word < chunks_per_thread * chunk_words; ++word) {
                count +=
                    ones_in(ones.values[word / chunk_words].words[word % chunk_words] ^
                            others.values[word / chunk_words].words[word % chunk_words]);
            }
            memory.counts[thread] = count;
        });
        tile_loop(1, [&](unsigned /*only*/) {
            unsigned total = 0;
            for (const unsigned count : memory.counts) {
                total += count;
            }
            add_to_tally(*errors, total);
        });
    }
};

struct log_of_rate {
    const unsigned long long* errors;
    float bits;
    float least;
    float* out;

    __host__ __device__ void operator()(size_t /*only*/) const
    {
        *out = fmaxf(log10f(static_cast<float>(*errors) / bits), least);
    }
};

} // namespace

void count_bit_errors(const uint8_t* first,
                      const uint8_t* second,
                      int count,
                      unsigned long long* errors,
                      cudaStream_t stream)
{
    for_each_tile(count_tile{ { first, count }, { second, count }, errors },
                  divide_up(lead_of(first) + count, tile_bytes),
                  stream);
}

void write_error_rate(const unsigned long long* errors,
                      uint64_t bits,
                      float least,
                      float* out,
                      cudaStream_t stream)
{
    for_each_index(
        log_of_rate{ errors, static_cast<float>(bits), least, out }, 1, stream);
}

} // namespace gr::cuda::dsp
