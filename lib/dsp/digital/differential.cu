// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/digital/differential.h"

#include "dsp/common/tiles.cuh"
#include "dsp/digital/byte_chunks.cuh"

#include <cub/block/block_scan.cuh>

#include <numeric>

namespace gr::cuda::dsp {
namespace {

//! A byte holds a tile's sum, so one chunk for each thread holds those of all tiles.
constexpr unsigned most_tiles = block_threads * chunk_bytes;

struct byte_modulus {
    divider modulus;
    //! If not 0, a mask that reduces four bytes at once, and leaves room to add five.
    uint32_t mask;

    explicit byte_modulus(unsigned value)
        : modulus(value),
          mask(value <= 32 && (value & (value - 1)) == 0 ? in_each_byte(value - 1) : 0)
    {
    }

    __host__ __device__ unsigned reduce(unsigned value) const
    {
        return modulus.divide(value).remainder;
    }
};

struct decode_chunk {
    byte_modulus m;
    uint32_t inversion;
    byte_source in;
    byte_sink out;

    __host__ __device__ void operator()(unsigned number) const
    {
        const int first = out.start_of(number);
        const byte_chunk now = in.at(first + 1); // which is aligned, as a rule
        uint32_t earlier = first >= 0 ? uint32_t{ read_only(in.bytes + first) } << 24 : 0;
        byte_chunk result;
        GR_CUDA_UNROLL
        for (int word = 0; word < chunk_words; ++word) {
            const uint32_t four = now.words[word];
            result.words[word] = differences(four, bits_from(earlier, four, 24));
            earlier = four;
        }
        out.put(number, result);
    }

    __host__ __device__ uint32_t differences(uint32_t now, uint32_t before) const
    {
        if (m.mask != 0) { // each byte's top bit lends to it
            return (((now | in_each_byte(0x80)) - (before & m.mask)) & m.mask) ^
                   inversion;
        }
        uint32_t result = 0;
        GR_CUDA_UNROLL
        for (unsigned byte = 0; byte < 4; ++byte) {
            const unsigned negated = byte_of(before, byte) * (m.modulus.value() - 1);
            result |= m.reduce(byte_of(now, byte) + negated) << 8 * byte;
        }
        return result;
    }
};

__host__ __device__ unsigned sum_of(const byte_chunk& bytes)
{
    uint32_t pairs = 0;
    GR_CUDA_UNROLL
    for (const uint32_t word : bytes.words) {
        pairs += (word & 0x00FF00FF) + (word >> 8 & 0x00FF00FF);
    }
    return (pairs & 0xFFFF) + (pairs >> 16);
}

//! A phase that turns \p values into their running sums.
template <unsigned PerThread>
__host__ __device__ void accumulate(unsigned (&values)[PerThread * block_threads])
{
#ifdef __CUDA_ARCH__
    using scan = cub::BlockScan<unsigned, block_threads, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ typename scan::TempStorage storage;
    auto& own = reinterpret_cast<unsigned(*)[PerThread]>(values)[threadIdx.x];
    scan(storage).InclusiveSum(own, own);
    __syncthreads();
#else
    std::partial_sum(std::begin(values), std::end(values), values);
#endif
}

struct sum_tile {
    struct shared {
        unsigned sums[block_threads];
    };
    byte_modulus m;
    byte_source in;
    byte_sink out;
    uint8_t* tile_sums;

    __host__ __device__ thread_chunks load(unsigned tile, unsigned thread) const
    {
        return { in, out.start_of(tile * tile_chunks), tile_chunks, thread };
    }

    __host__ __device__ void operator()(unsigned tile, shared& memory) const
    {
        each_thread([&](unsigned thread) {
            const thread_chunks own = load(tile, thread);
            unsigned sum = 0;
            GR_CUDA_UNROLL
            for (const byte_chunk& bytes : own.values) {
                sum += sum_of(bytes);
            }
            memory.sums[thread] = sum;
        });
        accumulate<1>(memory.sums);
        each_thread([&](unsigned thread) {
            if (thread == 0) {
                tile_sums[tile] = m.reduce(memory.sums[block_threads - 1]);
            }
        });
    }
};

struct encode_tile : sum_tile {
    struct shared {
        byte_chunk chunks[tile_chunks];
        unsigned sums[block_threads + tile_chunks]; //!< of earlier tiles, then of chunks
    };
    unsigned tiles;
    bool is_inverted;
    channel_state<unsigned>::step last;

    __host__ __device__ void operator()(unsigned block, shared& memory) const
    {
        // The tiles that were summed last are still in the cache.
        const unsigned tile = tiles - 1 - block;
        each_thread([&](unsigned thread) {
            const thread_chunks own = load(tile, thread);
            const byte_source earlier{ tile_sums, static_cast<int>(tile) };
            memory.sums[thread] = sum_of(earlier.at(thread * chunk_bytes)) +
                                  (thread == 0 ? *last.before : 0);
            GR_CUDA_UNROLL
            for (unsigned step = 0; step < chunks_per_thread; ++step) {
                const unsigned number = thread_chunks::number(thread, step);
                memory.chunks[number] = own.values[step];
                memory.sums[block_threads + number] = sum_of(own.values[step]);
            }
        });
        accumulate<1 + chunks_per_thread>(memory.sums);
        each_thread([&](unsigned thread) {
            const unsigned first = tile * tile_chunks;
            for (unsigned at = thread; at < tile_chunks && first + at < out.chunks();
                 at += block_threads) {
                out.put(first + at,
                        encoded(memory.chunks[at], memory.sums[block_threads + at - 1]));
            }
            if (thread == 0 && block == 0) {
                *last.after = m.reduce(memory.sums[block_threads + tile_chunks - 1] +
                                       (is_inverted ? in.count : 0));
            }
        });
    }

    __host__ __device__ byte_chunk encoded(byte_chunk bytes, unsigned sum) const
    {
        if (m.mask != 0) {
            // NRZI adds 1 at each item, which inverts items 0, 2, 4... of a call.
            const uint32_t inversion =
                is_inverted ? 0x00010001U << lead_of(out.bytes) % 2 * 8 : 0;
            sum &= m.mask & 0xFF;
            GR_CUDA_UNROLL
            for (uint32_t& word : bytes.words) {
                const uint32_t running = in_each_byte((word & m.mask) + sum) & m.mask;
                word = running ^ inversion;
                sum = running >> 24;
            }
            return bytes;
        }
        GR_CUDA_UNROLL
        for (uint32_t& word : bytes.words) {
            uint32_t running = 0;
            GR_CUDA_UNROLL
            for (unsigned byte = 0; byte < 4; ++byte) {
                sum += byte_of(word, byte);
                running |= m.reduce(sum) << 8 * byte;
            }
            word = running;
        }
        return bytes;
    }
};

} // namespace

void decode_differences(const differential_code& code,
                        const uint8_t* in,
                        uint8_t* out,
                        unsigned count,
                        cudaStream_t stream)
{
    const byte_sink sink{ out, static_cast<int>(count) };
    for_each_index<2>(decode_chunk{ byte_modulus(code.modulus),
                                    in_each_byte(code.is_inverted ? 1 : 0),
                                    { in, sink.count + 1 },
                                    sink },
                      sink.chunks(),
                      stream);
}

differential_encoder::differential_encoder(const differential_code& code)
    : d_code(code), d_tile_sums(most_tiles)
{
}

void differential_encoder::run(const uint8_t* in,
                               uint8_t* out,
                               unsigned count,
                               cudaStream_t stream)
{
    while (count > 0) {
        const auto part = static_cast<int>(
            std::min(count, most_tiles * tile_chunks * chunk_bytes - lead_of(out)));
        const sum_tile sums{
            byte_modulus(d_code.modulus), { in, part }, { out, part }, d_tile_sums.data()
        };
        const unsigned tiles = divide_up(sums.out.chunks(), tile_chunks);
        for_each_tile(sums, tiles - 1, stream);
        for_each_tile(encode_tile{ sums, tiles, d_code.is_inverted, d_last.advance() },
                      tiles,
                      stream);
        in += part;
        out += part;
        count -= part;
    }
}

} // namespace gr::cuda::dsp
