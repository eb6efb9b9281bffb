// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/digital/additive_scrambler.h"

#include "dsp/digital/packed_bits.cuh"

namespace gr::cuda::dsp {
namespace {

//! Before and after a key, for chunks that overhang a stretch: 128 bits, and then a read.
constexpr unsigned margin_bytes = 2 * chunk_bytes;

//! A stream this near to its last reset reads the key that is kept.
constexpr uint64_t early_items = 1 << 20;

constexpr unsigned chunk_bits = 8 * chunk_bytes;

//! A thread makes the key for this many items, and a tile for all of its threads'.
constexpr unsigned run_items = 128;

//! Enough for the longest key: half as much again as a call's items and the early ones.
constexpr unsigned most_tiles = 1 << 13;

//! A sequence that repeats this soon is all in the kept key. If not, it has no period.
uint64_t short_period(const shift_register& lfsr, uint64_t seed)
{
    uint64_t state = seed;
    for (uint64_t steps = 1; steps <= early_items; ++steps) {
        state = lfsr.shifted(state, lfsr.feedback(state));
        if (state == seed) {
            // Fewer chunks then hold a reset.
            return steps * divide_up<uint64_t>(1 << 14, steps);
        }
    }
    return UINT64_MAX;
}

struct put_chunk {
    byte_chunk bytes;
    byte_sink out;

    __host__ __device__ void operator()(unsigned number) const { out.put(number, bytes); }
};

__host__ __device__ byte_chunk key_chunk(const uint32_t* key,
                                         unsigned first_bit,
                                         unsigned bits_per_byte)
{
    byte_chunk bytes{};
    with_bit_width(bits_per_byte, [&](auto width) {
        bytes = unpack_chunk<decltype(width)::value>(key, first_bit, false);
    });
    return bytes;
}

__host__ __device__ byte_chunk exclusive_or(byte_chunk a, const byte_chunk& b)
{
    GR_CUDA_UNROLL
    for (int word = 0; word < chunk_words; ++word) {
        a.words[word] ^= b.words[word];
    }
    return a;
}

// The sequence is the quotient of zeros, which each thread divides from a carry of its
// own.
template <class Carry>
struct add_sequence {
    static constexpr unsigned resident_tiles = 0;
    struct alignas(chunk_bytes) header { //!< the tile's key follows it
        word_divider<Carry> divider;
        Carry first_carry;
    };
    bit_divisor divisor;
    const divided_nibble* nibbles;
    const uint64_t* on_to_runs;
    const uint64_t* on_to_tiles;
    Carry first_carry;   //!< at the start of the output's first chunk
    unsigned run_chunks; //!< of the key
    unsigned own_chunks; //!< of a tile's output
    unsigned bits_per_byte;
    byte_source in;
    byte_sink out;

    size_t bytes() const
    {
        return sizeof(header) + (block_threads * run_chunks + 1) * chunk_bytes;
    }

    __host__ __device__ void operator()(unsigned tile, void* cells) const
    {
        header& memory = *static_cast<header*>(cells);
        auto* key = reinterpret_cast<byte_chunk*>(&memory + 1);
        each_thread([&](unsigned thread) {
            memory.divider.load(nibbles, thread);
            if (thread == block_threads - 1) {
                memory.first_carry =
                    divisor.moved(first_carry, read_only(on_to_tiles + tile));
            }
        });
        each_thread([&](unsigned run) {
            Carry carry = divisor.moved(memory.first_carry, read_only(on_to_runs + run));
            GR_CUDA_NO_UNROLL
            for (unsigned step = 0; step < run_chunks; ++step) {
                byte_chunk bits;
                GR_CUDA_UNROLL
                for (uint32_t& word : bits.words) {
                    word = memory.divider.divide(0, carry);
                }
                key[run * run_chunks + step] = bits;
            }
        });
        const unsigned first = tile * own_chunks;
        const auto add = [&](unsigned at, const byte_chunk& bytes) {
            const byte_chunk own = key_chunk(reinterpret_cast<const uint32_t*>(key),
                                             at * chunk_bytes * bits_per_byte,
                                             bits_per_byte);
            out.put(first + at, exclusive_or(bytes, own));
        };
        tile_loop(block_threads, [&](unsigned thread) {
            load_chunks(in, out.start_of(first), own_chunks, thread, add);
        });
    }
};

struct add_key {
    byte_source in;
    byte_sink out;
    unsigned bits_per_byte;
    const uint32_t* key;  //!< with its margin
    unsigned opening_bit; //!< for the items before the first reset
    int opening_end;
    span_list<additive_scrambler::stretch> stretches;
    divider period;

    struct key_run {
        int zero_bit; //!< the key's bit for item 0, if the run reached that far
        int end;
    };

    __host__ __device__ key_run run_around(int item) const
    {
        constexpr int margin = 8 * margin_bytes;
        if (item < opening_end) {
            return { margin + static_cast<int>(opening_bit), opening_end };
        }
        const auto stretch = stretches.around(item);
        const unsigned begin =
            item - period.divide(item - stretch.first_output).remainder;
        const unsigned end = begin + period.value();
        return { margin - static_cast<int>(begin * bits_per_byte),
                 static_cast<int>(end < stretch.end ? end : stretch.end) };
    }

    __host__ __device__ void operator()(unsigned number) const
    {
        const int first = out.start_of(number);
        const byte_chunk bytes = in.at(first);
        byte_chunk own{};
        for (int item = first < 0 ? 0 : first;
             item < first + chunk_bytes && item < out.count;) {
            const key_run run = run_around(item);
            const byte_chunk part =
                key_chunk(key, run.zero_bit + first * bits_per_byte, bits_per_byte);
            own = item == first ? part : joined(own, part, item - first);
            item = run.end;
        }
        out.put(number, exclusive_or(bytes, own));
    }

    //! The first \p kept bytes of \p head, and the rest of \p tail.
    __host__ __device__ static byte_chunk
    joined(byte_chunk head, const byte_chunk& tail, int kept)
    {
        GR_CUDA_UNROLL
        for (int word = 0; word < chunk_words; ++word) {
            const int bytes = kept - 4 * word;
            const uint32_t taken = bytes <= 0 ? ~0U : bytes < 4 ? ~0U << 8 * bytes : 0;
            head.words[word] = (head.words[word] & ~taken) | (tail.words[word] & taken);
        }
        return head;
    }
};

} // namespace

additive_scrambler::additive_scrambler(const shift_register& lfsr,
                                       uint64_t seed,
                                       unsigned bits_per_byte,
                                       uint64_t period)
    : d_divisor(lfsr),
      d_bits_per_byte(bits_per_byte),
      d_period(period > 0 ? period : short_period(lfsr, seed)),
      d_nibbles(divided_nibbles(d_divisor)),
      d_on_to_runs(d_divisor.factors(0, run_items * bits_per_byte, block_threads)),
      d_on_to_tiles(
          d_divisor.factors(0, block_threads * run_items * bits_per_byte, most_tiles))
{
    for (unsigned bit = 0; bit < chunk_bits; ++bit) {
        if (bit == word_bits) {
            d_carry = lfsr.inputs_to(seed);
        }
        d_carry = d_divisor.stepped(d_carry);
        d_head[bit / 32] |= (seed & 1) << bit % 32;
        seed = lfsr.shifted(seed, lfsr.feedback(seed));
    }
}

bool additive_scrambler::is_late() const { return d_position >= early_items; }

unsigned additive_scrambler::opening_of(unsigned count,
                                        const std::vector<unsigned>& resets) const
{
    return std::min<uint64_t>(d_period - d_position, resets.empty() ? count : resets[0]);
}

void additive_scrambler::add_computed(const uint8_t* in,
                                      uint8_t* out,
                                      unsigned count,
                                      uint64_t first,
                                      unsigned bits_per_byte,
                                      cudaStream_t stream) const
{
    const byte_sink sink{ out, static_cast<int>(count) };
    const int64_t steps = static_cast<int64_t>(first - chunk_bits) +
                          int64_t{ sink.start_of(0) } * bits_per_byte;
    const uint64_t carry = d_divisor.moved(d_carry, d_divisor.factor_for(steps));
    const unsigned run_bits = run_items * d_bits_per_byte;
    const unsigned own_chunks = block_threads * run_bits / (chunk_bytes * bits_per_byte);
    with_carry_type(d_divisor, [&](auto narrow) {
        const add_sequence<decltype(narrow)> body{ d_divisor,
                                                   d_nibbles.data(),
                                                   d_on_to_runs.data(),
                                                   d_on_to_tiles.data(),
                                                   static_cast<decltype(narrow)>(carry),
                                                   run_bits / chunk_bits,
                                                   own_chunks,
                                                   bits_per_byte,
                                                   { in, in != nullptr ? sink.count : 0 },
                                                   sink };
        for_each_tile(body, divide_up(sink.chunks(), own_chunks), body.bytes(), stream);
    });
}

void additive_scrambler::keep_key(uint64_t bits, cudaStream_t stream)
{
    if (bits <= d_key_bits) {
        return;
    }
    d_key_bits = std::max(bits, d_key_bits + d_key_bits / 2);
    // The margins are read, though no result depends on them.
    const unsigned computed = d_key_bits / 8 + margin_bytes;
    uint8_t* margin = d_key.at_least(margin_bytes + chunk_bytes + computed, stream);
    active_backend().zero(margin, margin_bytes, stream);
    const byte_sink head{ margin + margin_bytes, chunk_bytes };
    for_each_index(
        put_chunk{ { { d_head[0], d_head[1], d_head[2], d_head[3] } }, head }, 1, stream);
    add_computed(nullptr, head.bytes + chunk_bytes, computed, chunk_bits, 8, stream);
}

void additive_scrambler::add_kept(const uint8_t* in,
                                  uint8_t* out,
                                  unsigned count,
                                  unsigned opening,
                                  cudaStream_t stream)
{
    const uint64_t position = opening > 0 ? d_position : 0;
    uint64_t items = position + opening;
    for (const stretch& each : d_stretches) {
        items =
            std::max(items, std::min<uint64_t>(each.end - each.first_output, d_period));
    }
    keep_key(items * d_bits_per_byte, stream);
    const byte_sink sink{ out, static_cast<int>(count) };
    for_each_index<2>(add_key{ { in, sink.count },
                               sink,
                               d_bits_per_byte,
                               reinterpret_cast<const uint32_t*>(d_key.data()),
                               static_cast<unsigned>(position * d_bits_per_byte),
                               static_cast<int>(opening),
                               d_table.upload(d_stretches, stream),
                               divider(std::min<uint64_t>(d_period, count)) },
                      sink.chunks(),
                      stream);
}

void additive_scrambler::run(const uint8_t* in,
                             uint8_t* out,
                             unsigned count,
                             const std::vector<unsigned>& resets,
                             cudaStream_t stream)
{
    const unsigned opening = opening_of(count, resets);
    const unsigned computed = is_late() ? opening : 0;
    if (computed > 0) {
        add_computed(
            in, out, computed, d_position * d_bits_per_byte, d_bits_per_byte, stream);
    }
    const unsigned rest = count - computed;
    d_stretches.assign(1, { opening - computed, rest });
    for (const unsigned reset : resets) {
        if (reset - computed > d_stretches.back().first_output) {
            d_stretches.back().end = reset - computed;
            d_stretches.push_back({ reset - computed, rest });
        }
    }
    if (rest > 0) {
        add_kept(in + computed, out + computed, rest, opening - computed, stream);
    }
    d_position =
        (opening == count ? d_position + count : rest - d_stretches.back().first_output) %
        d_period;
}

} // namespace gr::cuda::dsp
