// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/detectors/access_code.h"

#include "dsp/detectors/ranked_flags.cuh"
#include "dsp/digital/packed_bits.cuh"

namespace gr::cuda::dsp {
namespace {

struct lowest_bits {
    byte_source in;
    uint32_t* words;

    __host__ __device__ void operator()(size_t index) const
    {
        const auto first = static_cast<int>(index * word_flags);
        const byte_chunk halves[] = { in.at(first), in.at(first + chunk_bytes) };
        uint32_t bits = 0;
        GR_CUDA_UNROLL
        for (unsigned four = 0; four < 2 * chunk_words; ++four) {
            bits |= squeezed<1>(halves[four / chunk_words].words[four % chunk_words])
                    << 4 * four;
        }
        words[index] = bits;
    }
};

struct is_not_negative {
    const float* in;

    __host__ __device__ bool operator()(unsigned item) const
    {
        return read_only(in + item) >= 0;
    }
};

//! The bits of one word's items, and the 64 before them.
struct bit_stretch {
    uint32_t words[3];

    //! The 64 bits before one of its items. `y` has the later half.
    __host__ __device__ uint2 before(unsigned item) const
    {
        return { bits_from(words[0], words[1], item),
                 bits_from(words[1], words[2], item) };
    }
};

struct bit_stream {
    const uint2* past;
    const uint32_t* words;

    __host__ __device__ bit_stretch around(unsigned word) const
    {
        return { { word > 1   ? words[word - 2]
                   : word > 0 ? past->y
                              : past->x,
                   word > 0 ? words[word - 1] : past->y,
                   words[word] } };
    }

    __host__ __device__ uint2 before(unsigned item) const
    {
        return around(item / word_flags).before(item % word_flags);
    }
};

struct code_comparison {
    bit_stream stream;
    uint2 code;
    uint2 mask;

    code_comparison(const bit_stream& bits, const access_code& wanted)
        : stream(bits),
          code(halves_of(wanted.bits)),
          mask(halves_of(~uint64_t{ 0 } << (access_code::most_bits - wanted.length)))
    {
    }

    __host__ __device__ unsigned wrong_of_later_half(uint2 bits) const
    {
        return ones_in((bits.y ^ code.y) & mask.y);
    }

    __host__ __device__ unsigned wrong_of(uint2 bits) const
    {
        return ones_in((bits.x ^ code.x) & mask.x) + wrong_of_later_half(bits);
    }

    __host__ __device__ code_match operator()(unsigned item) const
    {
        return { item, wrong_of(stream.before(item)) };
    }

private:
    static uint2 halves_of(uint64_t bits)
    {
        return { static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> word_flags) };
    }
};

struct matches_of_word {
    code_comparison comparison;
    unsigned most_wrong;
    unsigned first; //!< the first item that has a whole code's bits before it
    unsigned items;
    uint32_t* matches;

    // The later half alone rules out most words, in a third of the instructions.
    __host__ __device__ void operator()(size_t index) const
    {
        const bit_stretch bits = comparison.stream.around(index);
        unsigned fewest = word_flags;
        GR_CUDA_UNROLL
        for (unsigned item = 0; item < word_flags; ++item) {
            const unsigned wrong = comparison.wrong_of_later_half(bits.before(item));
            fewest = wrong < fewest ? wrong : fewest;
        }
        uint32_t found = 0;
        if (fewest <= most_wrong) {
            GR_CUDA_UNROLL
            for (unsigned item = 0; item < word_flags; ++item) {
                found |=
                    comparison.wrong_of(bits.before(item)) <= most_wrong ? 1U << item : 0;
            }
        }
        const auto start = static_cast<unsigned>(index * word_flags);
        matches[index] = found & first_flags(items - start) &
                         ~first_flags(first > start ? first - start : 0);
    }
};

struct keep_past {
    bit_stream stream;
    unsigned items;
    uint2* past;

    __host__ __device__ void operator()(size_t /*index*/) const
    {
        *past = stream.before(items);
    }
};

} // namespace

// advance() reads the word of the item after the last.
uint32_t* code_finder::room_for(unsigned items, cudaStream_t stream)
{
    return d_bits.at_least(items / word_flags + 1, stream);
}

void code_finder::search(const uint8_t* in, unsigned items, cudaStream_t stream)
{
    for_each_index(
        lowest_bits{ { in, static_cast<int>(items) }, room_for(items, stream) },
        divide_up(items, word_flags),
        stream);
    match(items, stream);
}

void code_finder::search(const float* in, unsigned items, cudaStream_t stream)
{
    flag_items(is_not_negative{ in }, items, room_for(items, stream), stream);
    match(items, stream);
}

void code_finder::match(unsigned items, cudaStream_t stream)
{
    const unsigned words = divide_up(items, word_flags);
    for_each_index(matches_of_word{ { { d_past.newest(), d_bits.data() }, code },
                                    code.most_wrong,
                                    code.length - std::min(code.length, d_past_length),
                                    items,
                                    d_matches.reset(words, stream) },
                   words,
                   stream);
    d_matches.count(stream);
}

void code_finder::list(const mark_page<code_match>& page, cudaStream_t stream) const
{
    d_matches.list(
        page, code_comparison({ d_past.newest(), d_bits.data() }, code), stream);
}

void code_finder::advance(unsigned items, cudaStream_t stream)
{
    const auto past = d_past.advance();
    for_each_index(
        keep_past{ { past.before, d_bits.data() }, items, past.after }, 1, stream);
    d_past_length = std::min(d_past_length + items, access_code::most_bits);
}

} // namespace gr::cuda::dsp
