// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/digital/additive_scrambler.h"

#include "dsp/digital/packed_bits.cuh"

#include <optional>
#include <utility>

namespace gr::cuda::dsp {
namespace {

constexpr unsigned words_per_thread = 16;

//! Before and after a key, for chunks that overhang a stretch: 128 bits, and then a read.
constexpr unsigned margin_words = 3;

//! A stream this near to its last reset reads the key that is kept.
constexpr uint64_t early_items = 1 << 20;

//! A register of this few bits is soon back in a state that the kept key begins with.
constexpr unsigned short_register_bits = 9;

//! What a late call reads of the kept key, beyond as many items as it has itself.
constexpr unsigned spare_items = (1U << short_register_bits) + 6 * word_bits;

//! A sequence that repeats this soon needs no key for each call. 0 if it does not.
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
    return 0;
}

//! For a short register, an early bit from which the sequence runs as from \p word.
std::optional<unsigned> earlier_start(const shift_register& lfsr,
                                      const register_jumps& jumps,
                                      const shift_register::word_step& first,
                                      uint64_t word)
{
    if (lfsr.bits() > short_register_bits) {
        return std::nullopt;
    }
    const uint64_t wanted = jumps.by_words(first.state, word - 1);
    unsigned bit = word_bits;
    for (uint64_t state = first.state; state != wanted; ++bit) {
        state = lfsr.shifted(state, lfsr.feedback(state));
    }
    return bit;
}

//! Which bits of a register add up to the bit that leaves it \p words later.
uint64_t terms_after(const register_jumps& jumps, uint64_t words)
{
    uint64_t terms = 1;
    for (const uint64_t* columns = jumps.columns; words != 0;
         columns += jumps.bits, words >>= 1) {
        if ((words & 1) != 0) {
            const uint64_t later = std::exchange(terms, 0);
            for (unsigned bit = 0; bit < jumps.bits; ++bit) {
                const uint64_t parity = __builtin_parityll(columns[bit] & later);
                terms |= parity << bit;
            }
        }
    }
    return terms;
}

__host__ __device__ unsigned lowest_set_bit(uint32_t bits)
{
#ifdef __CUDA_ARCH__
    return __ffs(static_cast<int>(bits)) - 1;
#else
    return __builtin_ctz(bits);
#endif
}

// The register holds the sequence's next bits, so a late stretch of the sequence is a sum
// of shifted copies of an early one. Each index makes two words, and reads three.
struct add_shifted_copies {
    uint64_t terms;
    const uint64_t* early;
    uint64_t* late;

    __host__ __device__ void operator()(unsigned pair) const
    {
        uint32_t halves[6];
        GR_CUDA_UNROLL
        for (unsigned half = 0; half < 6; ++half) {
            halves[half] =
                read_only(early + 2 * size_t{ pair } + half / 2) >> half % 2 * 32;
        }
        uint32_t sums[4] = {};
        GR_CUDA_UNROLL
        for (unsigned skip = 0; skip < 2; ++skip) {
            for (uint32_t left = terms >> 32 * skip; left != 0; left &= left - 1) {
                const unsigned shift = lowest_set_bit(left);
                GR_CUDA_UNROLL
                for (unsigned half = 0; half < 4; ++half) {
                    sums[half] ^=
                        bits_from(halves[skip + half], halves[skip + half + 1], shift);
                }
            }
        }
        late[2 * size_t{ pair }] = uint64_t{ sums[1] } << 32 | sums[0];
        late[2 * size_t{ pair } + 1] = uint64_t{ sums[3] } << 32 | sums[2];
    }
};

struct generate_words {
    shift_register lfsr;
    register_jumps jumps;
    shift_register::word_step first;
    uint64_t* words; //!< the first, and those of each thread

    __host__ __device__ void operator()(unsigned thread) const
    {
        if (thread == 0) {
            words[0] = first.output;
        }
        uint64_t state = jumps.by_words(first.state, thread * words_per_thread);
        for (unsigned word = 1; word <= words_per_thread; ++word) {
            const shift_register::word_step next = lfsr.step(state, 0);
            words[thread * words_per_thread + word] = next.output;
            state = next.state;
        }
    }
};

struct add_key {
    byte_source in;
    byte_sink out;
    unsigned bits_per_byte;
    const uint32_t* opening_key; //!< for the items before the first reset
    unsigned opening_bit;
    int opening_end;
    const uint32_t* early_key;
    span_list<additive_scrambler::stretch> stretches;
    divider period;

    struct key_run {
        const uint32_t* key;
        int zero_bit; //!< the key's bit for item 0, if the run reached that far
        int end;
    };

    __host__ __device__ key_run run_around(int item) const
    {
        constexpr int margin = margin_words * word_bits;
        if (item < opening_end) {
            return { opening_key, margin + static_cast<int>(opening_bit), opening_end };
        }
        const auto stretch = stretches.around(item);
        const unsigned begin =
            item - period.divide(item - stretch.first_output).remainder;
        const unsigned end = begin + period.value();
        return { early_key,
                 margin - static_cast<int>(begin * bits_per_byte),
                 static_cast<int>(end < stretch.end ? end : stretch.end) };
    }

    __host__ __device__ void operator()(unsigned number) const
    {
        const int first = out.start_of(number);
        byte_chunk bytes = in.at(first);
        byte_chunk key{};
        for (int item = first < 0 ? 0 : first;
             item < first + chunk_bytes && item < out.count;) {
            const key_run run = run_around(item);
            byte_chunk part{};
            with_bit_width(bits_per_byte, [&](auto width) {
                constexpr int each = decltype(width)::value;
                part = unpack_chunk<each>(run.key, run.zero_bit + first * each, false);
            });
            key = item == first ? part : joined(key, part, item - first);
            item = run.end;
        }
        GR_CUDA_UNROLL
        for (int word = 0; word < chunk_words; ++word) {
            bytes.words[word] ^= key.words[word];
        }
        out.put(number, bytes);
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

const uint32_t* halves_of(const growing_array<uint64_t>& key)
{
    return reinterpret_cast<const uint32_t*>(key.data());
}

} // namespace

additive_scrambler::additive_scrambler(const shift_register& lfsr,
                                       uint64_t seed,
                                       unsigned bits_per_byte,
                                       uint64_t period)
    : d_lfsr(lfsr),
      d_jumps(lfsr),
      d_bits_per_byte(bits_per_byte),
      d_period(period > 0 ? period : short_period(lfsr, seed))
{
    for (unsigned bit = 0; bit < word_bits; ++bit) {
        d_first_word.output |= (seed & 1) << bit;
        seed = lfsr.shifted(seed, lfsr.feedback(seed));
    }
    d_first_word.state = seed;
}

void additive_scrambler::generate(growing_array<uint64_t>& key,
                                  uint64_t first,
                                  uint64_t bits,
                                  cudaStream_t stream) const
{
    const size_t threads = bits / (word_bits * words_per_thread) + 1;
    const size_t size = 1 + threads * words_per_thread + 2 * margin_words;
    if (size > key.size()) { // the margins are read, though no result depends on them
        key.at_least(size, stream);
        active_backend().zero(key.data(), key.size() * sizeof(uint64_t), stream);
    }
    uint64_t* words = key.data() + margin_words;
    if (first == 0) {
        for_each_index(generate_words{ d_lfsr, d_jumps.on_device(), d_first_word, words },
                       threads,
                       stream);
    } else { // from the kept key's second word on, as the seed need not fit the register
        for_each_index(add_shifted_copies{ terms_after(d_jumps.on_host(), first - 1),
                                           d_early_key.data() + margin_words + 1,
                                           words },
                       bits / (2 * word_bits) + 1,
                       stream);
    }
}

void additive_scrambler::run(const uint8_t* in,
                             uint8_t* out,
                             unsigned count,
                             const std::vector<unsigned>& resets,
                             cudaStream_t stream)
{
    const uint64_t period = d_period > 0 ? d_period : UINT64_MAX;
    const auto within_call = [&](uint64_t items) {
        return static_cast<unsigned>(std::min<uint64_t>(items, count));
    };
    const unsigned opening =
        std::min(within_call(period - d_position), resets.empty() ? count : resets[0]);
    d_stretches.assign(1, { opening, count });
    for (const unsigned reset : resets) {
        if (reset > d_stretches.back().first_output) {
            d_stretches.back().end = reset;
            d_stretches.push_back({ reset, count });
        }
    }

    const bool is_early = d_position < early_items;
    uint64_t early = opening + (is_early ? d_position : spare_items);
    for (const stretch& each : d_stretches) {
        early = std::max(early, std::min<uint64_t>(each.end - each.first_output, period));
    }
    if (early * d_bits_per_byte > d_early_bits) {
        d_early_bits = std::max(early * d_bits_per_byte, d_early_bits + d_early_bits / 2);
        generate(d_early_key, 0, d_early_bits, stream);
    }
    uint64_t opening_bit = d_position * d_bits_per_byte;
    const uint32_t* opening_key = halves_of(d_early_key);
    if (!is_early) {
        const uint64_t word = opening_bit / word_bits;
        const auto start = earlier_start(d_lfsr, d_jumps.on_host(), d_first_word, word);
        if (!start) {
            generate(d_late_key, word, word_bits + opening * d_bits_per_byte, stream);
            opening_key = halves_of(d_late_key);
        }
        opening_bit = start.value_or(0) + opening_bit % word_bits;
    }

    const byte_sink sink{ out, static_cast<int>(count) };
    for_each_index<2>(add_key{ { in, sink.count },
                               sink,
                               d_bits_per_byte,
                               opening_key,
                               static_cast<unsigned>(opening_bit),
                               static_cast<int>(opening),
                               halves_of(d_early_key),
                               d_table.upload(d_stretches, stream),
                               divider(std::max(1U, within_call(period))) },
                      sink.chunks(),
                      stream);
    d_position = (opening == count ? d_position + count
                                   : count - d_stretches.back().first_output) %
                 period;
}

} // namespace gr::cuda::dsp
