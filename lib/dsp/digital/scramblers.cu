// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/digital/scramblers.h"

#include "dsp/digital/packed_bits.cuh"

namespace gr::cuda::dsp {
namespace {

using carried_state = channel_state<uint64_t>::step;

// The scrambler packs its bits. A thread has a run of words, and a thread block a tile of
// runs. As the register is linear, its state before a run is the sum of what each earlier
// run would leave from rest, jumped on to there.
constexpr unsigned run_power = 4;
constexpr unsigned run_words = 1U << run_power;
constexpr unsigned tile_power = run_power + bits_for(block_threads);
constexpr unsigned most_bits = block_threads * (word_bits << tile_power);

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

struct state_scan {
    uint64_t states[2][block_threads];

    /*!
     * Phases that give, for each index below \p count, the state after the stretches up
     * to that one. Each has 2^power words, and would end in from_rest(index).
     */
    template <class FromRest>
    __host__ __device__ const uint64_t* run(const register_jumps& jumps,
                                            unsigned power,
                                            unsigned count,
                                            const FromRest& from_rest)
    {
        each_thread([&](unsigned index) {
            if (index < count) {
                states[0][index] = from_rest(index);
            }
        });
        unsigned level = 0;
        for (; 1U << level < count; ++level) {
            each_thread([&](unsigned index) {
                if (index < count) {
                    const uint64_t* old = states[level % 2];
                    const uint64_t earlier =
                        index >= 1U << level ? old[index - (1U << level)] : 0;
                    states[1 - level % 2][index] =
                        old[index] ^ jumps.by_power_of_two(earlier, power + level);
                }
            });
        }
        return states[level % 2];
    }
};

//! A tile's words pass through shared memory, so that neighbouring threads move
//! neighbours.
struct run_tile {
    state_scan scan;
    uint64_t runs[block_threads][run_words + 1]; //!< a gap spreads them over the banks

    __host__ __device__ uint64_t& word(unsigned index)
    {
        return runs[index / run_words][index % run_words];
    }

    //! A phase.
    __host__ __device__ void load(const uint64_t* words, unsigned count)
    {
        tile_copy<run_words / 2>(
            count,
            [&](unsigned index) { return words[index]; },
            [&](unsigned index, uint64_t value) { word(index) = value; });
        tile_barrier();
    }
};

//! Notes where each run but the call's last would end, if its tile began at rest.
struct end_runs {
    using shared = run_tile;
    shift_register lfsr;
    register_jumps jumps;
    uint64_t* words;
    uint64_t* run_ends;
    unsigned runs;

    __host__ __device__ void operator()(unsigned tile, run_tile& memory) const
    {
        const unsigned first = tile * block_threads;
        const unsigned left = runs - 1 - first;
        const unsigned count = left < block_threads ? left : block_threads;
        memory.load(words + first * run_words, count * run_words);
        const uint64_t* ends =
            memory.scan.run(jumps, run_power, count, [&](unsigned run) {
                uint64_t state = 0;
                for (unsigned word = 0; word < run_words; ++word) {
                    state = lfsr.step(state, memory.runs[run][word]).state;
                }
                return state;
            });
        each_thread([&](unsigned run) {
            if (run < count) {
                run_ends[first + run] = ends[run];
            }
        });
    }
};

struct scramble_runs : end_runs {
    carried_state carried;
    unsigned bits;

    __host__ __device__ void operator()(unsigned tile, run_tile& memory) const
    {
        constexpr unsigned tile_words = 1U << tile_power;
        uint64_t* own = words + tile * tile_words;
        const unsigned left = divide_up(bits, word_bits) - tile * tile_words;
        const unsigned count = left < tile_words ? left : tile_words;
        memory.load(own, count);
        const uint64_t* starts =
            memory.scan.run(jumps, tile_power, tile + 1, [&](unsigned each) {
                return each == 0 ? *carried.before : run_ends[each * block_threads - 1];
            });
        each_thread([&](unsigned thread) {
            if (const unsigned run = tile * block_threads + thread; run < runs) {
                scramble(memory.runs[thread],
                         bits - run * run_words * word_bits,
                         jumps.by_words(starts[tile], thread * run_words) ^
                             (thread == 0 ? 0 : run_ends[run - 1]));
            }
        });
        tile_loop(count, [&](unsigned index) { own[index] = memory.word(index); });
    }

    //! The call has \p left bits from the start of \p run on.
    __host__ __device__ void scramble(uint64_t* run, unsigned left, uint64_t state) const
    {
        for (unsigned word = 0; word < run_words; ++word, left -= word_bits) {
            const shift_register::word_step next = lfsr.step(state, run[word]);
            run[word] = next.output;
            state = next.state;
            if (left <= word_bits) {
                // The register holds the bits that would leave it next.
                *carried.after = lfsr.fitted(next.output >> (left - 1) >> 1 |
                                             state << (word_bits - left));
                return;
            }
        }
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
                for (unsigned number = 0; number < lfsr.tap_count(); ++number) {
                    sums[0] ^= packed_from(newest - lfsr.bits() + lfsr.tap(number));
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
      d_jumps(lfsr),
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
    constexpr bit_format loose{ 1, false };
    constexpr bit_format packed{ 8, false };
    const unsigned words = divide_up(count, word_bits);
    const unsigned runs = divide_up(words, run_words);
    const unsigned bytes = words * sizeof(uint64_t);
    const end_runs ends{ d_lfsr,
                         d_jumps.on_device(),
                         d_packed.at_least(words, stream),
                         d_run_ends.at_least(runs, stream),
                         runs };
    regroup_bits({ loose, packed, 1 }, in, count, ends.words, bytes, stream);
    for_each_tile(ends, divide_up(runs - 1, block_threads), stream);
    for_each_tile(scramble_runs{ ends, d_state.advance(), count },
                  divide_up(runs, block_threads),
                  stream);
    regroup_bits({ packed, loose, 1 }, ends.words, bytes, out, count, stream);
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
