// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/digital/differential.h"

#include "dsp/common/tiles.cuh"
#include "dsp/digital/byte_chunks.cuh"

#include <cub/block/block_scan.cuh>

#include <cstddef>
#include <numeric>
#include <utility>

namespace gr::cuda::dsp {
namespace {

constexpr unsigned group_tiles = 64;
constexpr unsigned most_groups = 128;
constexpr unsigned most_tiles = most_groups * group_tiles;
static_assert(group_tiles + most_groups <= block_threads, "a thread reads one tally");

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

//! Returns what \p total held before.
__host__ __device__ unsigned add_atomically(unsigned& total, unsigned value)
{
#ifdef __CUDA_ARCH__
    return atomicAdd(&total, value);
#else
    return std::exchange(total, total + value); // the CPU takes a launch's steps in turn
#endif
}

/*!
 * Where the tiles of a launch tell their sums to later ones. It begins as zeros. A tally
 * has the sum and the count of its tiles in one word, so it needs no fence.
 */
struct tile_tallies {
    static constexpr unsigned one_tile = 1 << 16;

    unsigned tiles_begun;
    unsigned of_groups[most_groups];
    unsigned of_tiles[most_tiles];

    //! \p sum is below 256.
    __host__ __device__ void report(unsigned tile, unsigned sum)
    {
        add_atomically(of_tiles[tile], one_tile + sum);
        add_atomically(of_groups[tile / group_tiles], one_tile + sum);
    }

    //! Waits for one \p thread's share of the sum of all tiles before \p tile.
    __host__ __device__ unsigned share_before(unsigned tile, unsigned thread) const
    {
        if (thread < tile % group_tiles) {
            return awaited(of_tiles[tile - tile % group_tiles + thread], 1);
        }
        const unsigned group = block_threads - 1 - thread;
        return group < tile / group_tiles ? awaited(of_groups[group], group_tiles) : 0;
    }

private:
    __host__ __device__ static unsigned awaited(const volatile unsigned& tally,
                                                unsigned tiles)
    {
        unsigned seen = tally;
        for (; seen < tiles * one_tile; seen = tally) {
#ifdef __CUDA_ARCH__
            __nanosleep(200);
#endif
        }
        return seen % one_tile;
    }
};

// Thread blocks take their tiles in the order in which they begin, and report before they
// wait. So each waits only for blocks that are running, and that wait for nothing first.
struct encode_tile {
    struct shared {
        byte_chunk chunks[tile_chunks];
        unsigned sums[tile_chunks];
        unsigned tile;
        unsigned earlier; //!< the sum of all that came before the tile
    };
    byte_modulus m;
    byte_source in;
    byte_sink out;
    tile_tallies* tallies; //!< unused if there is just one tile
    unsigned tiles;
    bool is_inverted;
    channel_state<unsigned>::step last;

    __host__ __device__ void operator()(unsigned /*block*/, shared& memory) const
    {
        each_thread([&](unsigned thread) {
            if (thread == 0) {
                memory.earlier = *last.before;
                memory.tile = tiles > 1 ? add_atomically(tallies->tiles_begun, 1) : 0;
            }
        });
        const unsigned tile = memory.tile;
        const unsigned first = tile * tile_chunks;
        each_thread([&](unsigned thread) {
            const thread_chunks own(in, out.start_of(first), tile_chunks, thread);
            GR_CUDA_UNROLL
            for (unsigned step = 0; step < chunks_per_thread; ++step) {
                const unsigned number = thread_chunks::number(thread, step);
                memory.chunks[number] = own.values[step];
                memory.sums[number] = sum_of(own.values[step]);
            }
        });
        accumulate<chunks_per_thread>(memory.sums);
        each_thread([&](unsigned thread) {
            if (thread == 0 && tile < tiles - 1) {
                tallies->report(tile, m.reduce(memory.sums[tile_chunks - 1]));
            }
            if (const unsigned share = tallies->share_before(tile, thread); share != 0) {
                add_atomically(memory.earlier, share);
            }
        });
        each_thread([&](unsigned thread) {
            const unsigned earlier = memory.earlier;
            GR_CUDA_UNROLL
            for (unsigned step = 0; step < chunks_per_thread; ++step) {
                const unsigned at = thread_chunks::number(thread, step);
                const unsigned sum = earlier + (at > 0 ? memory.sums[at - 1] : 0);
                out.put(first + at, encoded(memory.chunks[at], sum));
            }
            if (thread == 0 && tile == tiles - 1) {
                *last.after = m.reduce(earlier + memory.sums[tile_chunks - 1] +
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
    : d_code(code), d_tile_sums(sizeof(tile_tallies))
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
        const byte_sink sink{ out, part };
        const unsigned tiles = divide_up(sink.chunks(), tile_chunks);
        auto* tallies = reinterpret_cast<tile_tallies*>(d_tile_sums.data());
        if (tiles > 1) {
            active_backend().zero(tallies,
                                  offsetof(tile_tallies, of_tiles) +
                                      tiles * sizeof(unsigned),
                                  stream);
        }
        for_each_tile(encode_tile{ byte_modulus(d_code.modulus),
                                   { in, part },
                                   sink,
                                   tallies,
                                   tiles,
                                   d_code.is_inverted,
                                   d_last.advance() },
                      tiles,
                      stream);
        in += part;
        out += part;
        count -= part;
    }
}

} // namespace gr::cuda::dsp
