// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/digital/scramblers.h"

#include "dsp/digital/packed_bits.cuh"
#include "dsp/digital/tile_scan.cuh"

namespace gr::cuda::dsp {
namespace {

using carried_state = channel_state<uint64_t>::step;

struct scramble_singly {
    shift_register lfsr;
    carried_state carried;
    const uint8_t* in;
    uint8_t* out;
    unsigned count;

    __host__ __device__ void operator()(size_t /*only*/) const
    {
        uint64_t state = *carried.before;
        for (unsigned index = 0; index < count; ++index) {
            out[index] = state & 1;
            state = lfsr.shifted(state, lfsr.feedback(state) ^ (in[index] & 1));
        }
        *carried.after = state;
    }
};

// A thread has a run of packed bits, and a tile all but the last thread's. That one
// covers the shift from the input's chunks to the output's, and finishes the register's
// state.
constexpr unsigned run_words = 4;
constexpr unsigned run_bits = 32 * run_words;
constexpr unsigned tile_runs = block_threads - 1;
constexpr int tile_bits = tile_runs * run_bits;
constexpr unsigned scrambled_chunks = tile_bits / chunk_bytes; //!< in a tile
constexpr unsigned most_bits = (tally_board::most_tiles - 1) * tile_bits;

/*
 * The outputs are a quotient. Its dividend is the inputs that would bring the register to
 * its state, and then the call's. The carry before a run is the sum of what each earlier
 * run would leave from rest. To add those up, all are moved back to one place: within a
 * tile to its start, and the tiles' totals to the first one's.
 */
template <class Carry>
struct scramble_tiles {
    struct slot {
        alignas(chunk_bytes) uint32_t bits[block_threads * run_words];
        Carry totals[block_threads];
    };
    struct shared {
        slot slots[2];
        alignas(chunk_bytes) uint32_t inputs[block_threads * run_words + 1];
        word_divider<Carry> divider;
        tile_scan<addition::exclusive_or, Carry> scan;
        Carry first_carry;
    };
    shift_register lfsr;
    bit_divisor divisor;
    const divided_nibble* nibbles;
    const uint64_t* back_from_runs; //!< from the end of each
    const uint64_t* on_to_runs;
    const uint64_t* back_from_tiles;
    const uint64_t* on_to_tiles;
    tally_board board;
    carried_state carried;
    byte_source in;
    byte_sink out;

    __host__ __device__ void operator()(unsigned block, shared& memory) const
    {
        tile_loop(block_threads,
                  [&](unsigned thread) { memory.divider.load(nibbles, thread); });
        memory.scan.run(board, block, *this, memory);
    }

    __host__ __device__ void begin(unsigned tile, shared& memory, slot& own) const
    {
        const int first =
            out.start_of(tile * scrambled_chunks) - static_cast<int>(lfsr.bits());
        // The outputs lag by the register's bits, so the aligned chunks begin earlier.
        const int skew = (lead_of(in.bytes) + first) & (chunk_bytes - 1);
        each_thread([&](unsigned thread) {
            load_chunks(in,
                        first - skew,
                        block_threads * run_bits / chunk_bytes,
                        thread,
                        [&](unsigned number, const byte_chunk& bytes) {
                            pack_chunk<1>(bytes, false, memory.inputs, number);
                        });
        });
        accumulate<addition::exclusive_or>(own.totals, [&](unsigned run) {
            const uint64_t back = read_only(back_from_runs + run);
            uint32_t* words = own.bits + run * run_words;
            read_dividend(memory.inputs + run * run_words, skew, tile + run == 0, words);
            Carry carry = 0;
            GR_CUDA_UNROLL
            for (unsigned word = 0; word < run_words; ++word) {
                memory.divider.divide(words[word], carry);
            }
            return divisor.moved(carry, back);
        });
    }

    __host__ __device__ Carry total(unsigned tile, const slot& own) const
    {
        return divisor.moved(own.totals[tile_runs - 1],
                             read_only(back_from_tiles + tile));
    }

    __host__ __device__ void
    finish(unsigned tile, shared& memory, slot& own, Carry earlier) const
    {
        const chunk_range chunks(out, tile, scrambled_chunks);
        each_thread([&](unsigned thread) {
            if (thread == 0) {
                memory.first_carry =
                    divisor.moved(earlier, read_only(on_to_tiles + tile));
            }
        });
        each_thread([&](unsigned run) {
            Carry carry = divisor.moved<Carry>(memory.first_carry ^
                                                   (run > 0 ? own.totals[run - 1] : 0),
                                               read_only(on_to_runs + run));
            uint32_t words[run_words];
            GR_CUDA_UNROLL
            for (unsigned word = 0; word < run_words; ++word) {
                words[word] =
                    memory.divider.divide(own.bits[run * run_words + word], carry);
            }
            GR_CUDA_UNROLL
            for (unsigned word = 0; word < run_words; ++word) {
                own.bits[run * run_words + word] = words[word];
            }
        });
        tile_loop(chunks.count, [&](unsigned at) {
            out.put(chunks.first + at,
                    unpack_chunk<1>(own.bits, at * chunk_bytes, false));
        });
        if (tile == board.tiles - 1) {
            tile_loop(1, [&](unsigned) {
                keep_state(own.bits, out.count - out.start_of(chunks.first));
            });
        }
    }

    __host__ __device__ void
    read_dividend(const uint32_t* inputs, int skew, bool is_first, uint32_t* run) const
    {
        uint32_t words[run_words];
        GR_CUDA_UNROLL
        for (unsigned word = 0; word < run_words; ++word) {
            words[word] = bits_from(inputs[word], inputs[word + 1], skew);
        }
        if (is_first) {
            const uint64_t head = lfsr.inputs_to(*carried.before);
            const int lead = lead_of(out.bytes);
            words[0] ^= head << lead;
            words[1] ^= head >> (32 - lead);
            words[2] ^= head >> 32 >> (32 - lead);
        }
        GR_CUDA_UNROLL
        for (unsigned word = 0; word < run_words; ++word) {
            run[word] = words[word];
        }
    }

    //! The register holds the bits that would leave it next.
    __host__ __device__ void keep_state(const uint32_t* quotient, unsigned end) const
    {
        const uint32_t* next = quotient + end / 32;
        *carried.after = lfsr.fitted(uint64_t{ bits_from(next[1], next[2], end) } << 32 |
                                     bits_from(next[0], next[1], end));
    }
};

// The register holds only inputs, so an output is a sum of some of the last 64. One
// thread makes a call's first 64 outputs from the carried state, and `out` is the rest.
struct descramble_tile {
    using shared = bit_window;
    shift_register lfsr;
    carried_state carried;
    byte_source in;
    uint8_t* first_outputs;
    byte_sink out;

    __host__ __device__ void operator()(unsigned block, bit_window& window) const
    {
        if (block == 0) {
            each_thread([&](unsigned thread) {
                if (thread == 0) {
                    begin_and_carry();
                }
            });
            return;
        }
        const chunk_range own(out, block - 1, bit_window::most_chunks);
        const unsigned place = window.fill(in,
                                           { 1, false },
                                           out.start_of(own.first),
                                           word_bits + own.count * chunk_bytes);
        const auto packed_from = [&](unsigned bit) {
            return bits_from(window.words[bit / 32], window.words[bit / 32 + 1], bit);
        };
        each_thread([&](unsigned thread) {
            for (unsigned at = thread; at < own.count; at += block_threads) {
                const unsigned newest = place + word_bits + at * chunk_bytes;
                uint32_t sums[2] = { packed_from(newest), 0 };
                for (unsigned tap = 0; tap < lfsr.tap_count(); ++tap) {
                    sums[0] ^= packed_from(newest - lfsr.lag(tap));
                }
                out.put(own.first + at, unpack_chunk<1>(sums, 0, false));
            }
        });
    }

    __host__ __device__ void begin_and_carry() const
    {
        constexpr int first = word_bits;
        uint64_t state = *carried.before;
        for (int index = 0; index < in.count; ++index) {
            if (index == first && in.count > 2 * first) {
                index = in.count - first;
            }
            const unsigned bit = in.bytes[index] & 1;
            if (index < first) {
                first_outputs[index] = lfsr.feedback(state) ^ bit;
            }
            state = lfsr.shifted(state, bit);
        }
        *carried.after = state;
    }
};

} // namespace

scrambler::scrambler(const shift_register& lfsr, uint64_t seed)
    : d_lfsr(lfsr),
      d_divisor(lfsr),
      d_nibbles(divided_nibbles(d_divisor)),
      d_back_from_runs(
          d_divisor.factors(-int{ run_bits }, -int{ run_bits }, block_threads)),
      d_on_to_runs(d_divisor.factors(0, run_bits, block_threads)),
      d_back_from_tiles(d_divisor.factors(0, -tile_bits, tally_board::most_tiles)),
      d_on_to_tiles(d_divisor.factors(0, tile_bits, tally_board::most_tiles)),
      d_state(1, seed),
      d_single_steps(lfsr.fitted(seed) == seed ? 0 : word_bits)
{
}

void scrambler::run(const uint8_t* in, uint8_t* out, unsigned count, cudaStream_t stream)
{
    for (unsigned done = 0, part = 0; done < count; done += part) {
        part = std::min(count - done, d_single_steps > 0 ? d_single_steps : most_bits);
        if (d_single_steps > 0) {
            for_each_index(
                scramble_singly{ d_lfsr, d_state.advance(), in + done, out + done, part },
                1,
                stream);
            d_single_steps -= part;
        } else {
            run_in_words(in + done, out + done, part, stream);
        }
    }
}

void scrambler::run_in_words(const uint8_t* in,
                             uint8_t* out,
                             unsigned count,
                             cudaStream_t stream)
{
    const byte_sink sink{ out, static_cast<int>(count) };
    const tally_board board =
        d_tallies.board_for(divide_up(sink.chunks(), scrambled_chunks));
    with_carry_type(d_divisor, [&](auto carry) {
        for_each_tile(scramble_tiles<decltype(carry)>{ d_lfsr,
                                                       d_divisor,
                                                       d_nibbles.data(),
                                                       d_back_from_runs.data(),
                                                       d_on_to_runs.data(),
                                                       d_back_from_tiles.data(),
                                                       d_on_to_tiles.data(),
                                                       board,
                                                       d_state.advance(),
                                                       { in, sink.count },
                                                       sink },
                      board.blocks,
                      stream);
    });
}

void descrambler::run(const uint8_t* in,
                      uint8_t* out,
                      unsigned count,
                      cudaStream_t stream)
{
    const unsigned first = std::min(count, word_bits);
    const byte_sink rest{ out + first, static_cast<int>(count - first) };
    for_each_tile(
        descramble_tile{
            d_lfsr, d_state.advance(), { in, static_cast<int>(count) }, out, rest },
        1 + divide_up(rest.chunks(), bit_window::most_chunks),
        stream);
}

} // namespace gr::cuda::dsp
