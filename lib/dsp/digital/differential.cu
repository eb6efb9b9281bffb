// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/digital/differential.h"

#include "dsp/digital/byte_chunks.cuh"
#include "dsp/digital/tile_scan.cuh"

namespace gr::cuda::dsp {
namespace {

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
    unsigned sum = 0;
    GR_CUDA_UNROLL
    for (const uint32_t word : bytes.words) {
#ifdef __CUDA_ARCH__
        sum = __dp4a(word, in_each_byte(1), sum);
#else
        sum += byte_of(word, 0) + byte_of(word, 1) + byte_of(word, 2) + byte_of(word, 3);
#endif
    }
    return sum;
}

struct encode_tiles {
    struct slot {
        byte_chunk chunks[tile_chunks];
        //! Of each chunk, and later of those before it in its run. A thread has a run.
        alignas(chunk_bytes) uint16_t sums[tile_chunks];
        unsigned totals[block_threads];
    };
    struct shared {
        slot slots[2];
        tile_scan<addition::with_carries, unsigned> scan;
    };
    byte_modulus m;
    byte_source in;
    byte_sink out;
    tally_board board;
    bool is_inverted;
    channel_state<unsigned>::step last;

    __host__ __device__ void operator()(unsigned block, shared& memory) const
    {
        memory.scan.run(board, block, *this, memory);
    }

    __host__ __device__ void begin(unsigned tile, shared& /*memory*/, slot& own) const
    {
        const unsigned first = tile * tile_chunks;
        each_thread([&](unsigned thread) {
            load_chunks(in,
                        out.start_of(first),
                        tile_chunks,
                        thread,
                        [&](unsigned number, const byte_chunk& bytes) {
                            own.chunks[number] = bytes;
                            own.sums[number] = sum_of(bytes);
                        });
        });
        accumulate<addition::with_carries>(own.totals, [&](unsigned run) {
            unsigned total = 0;
            GR_CUDA_UNROLL
            for (unsigned step = 0; step < chunks_per_thread; ++step) {
                uint16_t& sum = own.sums[run * chunks_per_thread + step];
                total += sum;
                sum = total - sum;
            }
            return total;
        });
    }

    __host__ __device__ unsigned total(unsigned /*tile*/, const slot& own) const
    {
        return m.reduce(own.totals[block_threads - 1]);
    }

    __host__ __device__ void
    finish(unsigned tile, shared& /*memory*/, const slot& own, unsigned earlier) const
    {
        const unsigned first = tile * tile_chunks;
        earlier += read_only(last.before);
        tile_loop(tile_chunks, [&](unsigned at) {
            const unsigned run = at / chunks_per_thread;
            const unsigned sum =
                earlier + (run > 0 ? own.totals[run - 1] : 0) + own.sums[at];
            out.put(first + at, encoded(own.chunks[at], sum));
        });
        if (tile == board.tiles - 1) {
            tile_loop(1, [&](unsigned) {
                *last.after =
                    m.reduce(earlier + total(tile, own) + (is_inverted ? in.count : 0));
            });
        }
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

void differential_encoder::run(const uint8_t* in,
                               uint8_t* out,
                               unsigned count,
                               cudaStream_t stream)
{
    while (count > 0) {
        const auto part = static_cast<int>(std::min(
            count, tally_board::most_tiles * tile_chunks * chunk_bytes - lead_of(out)));
        const byte_sink sink{ out, part };
        const unsigned tiles = divide_up(sink.chunks(), tile_chunks);
        const tally_board board = d_tallies.board_for(tiles);
        for_each_tile(encode_tiles{ byte_modulus(d_code.modulus),
                                    { in, part },
                                    sink,
                                    board,
                                    d_code.is_inverted,
                                    d_last.advance() },
                      board.blocks,
                      stream);
        in += part;
        out += part;
        count -= part;
    }
}

} // namespace gr::cuda::dsp
