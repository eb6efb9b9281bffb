// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/tiles.cuh"
#include "dsp/digital/byte_chunks.cuh"
#include "dsp/digital/regroup_bits.h"

// Between bytes that hold a few bits each and packed bits, of which each word's lowest is
// the earliest. Four bytes are worked on at a time.
namespace gr::cuda::dsp {

template <unsigned Bits>
struct bit_width {
    static constexpr unsigned value = Bits;
};

//! Calls \p act with \p bits, from 1 to 8, as a bit_width.
template <unsigned Least = 1, class Act>
__host__ __device__ void with_bit_width(unsigned bits, const Act& act)
{
    if constexpr (Least < 8) {
        if (bits != Least) {
            with_bit_width<Least + 1>(bits, act);
            return;
        }
    }
    act(bit_width<Least>{});
}

//! Reverses the low \p Bits of each byte. The bits above them spill into the next byte's.
template <unsigned Bits>
__host__ __device__ uint32_t mirrored(uint32_t bytes)
{
#ifdef __CUDA_ARCH__
    bytes = __byte_perm(__brev(bytes), 0, 0x0123);
#else
    bytes = (bytes & 0x0F0F0F0F) << 4 | (bytes >> 4 & 0x0F0F0F0F);
    bytes = (bytes & 0x33333333) << 2 | (bytes >> 2 & 0x33333333);
    bytes = (bytes & 0x55555555) << 1 | (bytes >> 1 & 0x55555555);
#endif
    return bytes >> (8 - Bits);
}

//! The low \p Bits of each byte, side by side.
template <unsigned Bits>
__host__ __device__ uint32_t squeezed(uint32_t bytes)
{
    bytes &= in_each_byte((1U << Bits) - 1);
    if constexpr (Bits == 1) {
        return bytes * 0x10204080U >> 28;
    } else {
        const uint32_t pairs = (bytes & 0x00FF00FF) | (bytes & 0xFF00FF00) >> (8 - Bits);
        return (pairs & 0xFFFF) | pairs >> 16 << 2 * Bits;
    }
}

//! The reverse. It ignores all but the low 4 * \p Bits.
template <unsigned Bits>
__host__ __device__ uint32_t spread(uint32_t bits)
{
    if constexpr (Bits == 1) {
        return (bits & 0xF) * 0x00204081U & in_each_byte(1);
    } else {
        constexpr uint32_t pair = (1U << 2 * Bits) - 1;
        constexpr uint32_t even = ((1U << Bits) - 1) * 0x00010001U;
        const uint32_t pairs = (bits & pair) | (bits >> 2 * Bits & pair) << 16;
        return (pairs & even) | (pairs >> Bits & even) << 8;
    }
}

//! Writes the 16 * \p Bits bits of \p bytes as the chunk of that \p number in \p packed.
template <unsigned Bits>
__host__ __device__ void
pack_chunk(const byte_chunk& bytes, bool is_msb_first, uint32_t* packed, unsigned number)
{
    uint32_t words[chunk_words + 1] = {};
    GR_CUDA_UNROLL
    for (unsigned word = 0; word < chunk_words; ++word) {
        const uint32_t four = bytes.words[word];
        const unsigned first = 4 * Bits * word;
        const uint64_t placed = uint64_t{
            squeezed<Bits>(Bits > 1 && is_msb_first ? mirrored<Bits>(four) : four)
        } << first % 32;
        words[first / 32] |= static_cast<uint32_t>(placed);
        words[first / 32 + 1] |= static_cast<uint32_t>(placed >> 32);
    }
    if constexpr (Bits % 2 == 0) {
        GR_CUDA_UNROLL
        for (unsigned word = 0; word < Bits / 2; ++word) {
            packed[number * (Bits / 2) + word] = words[word];
        }
    } else {
#ifdef __CUDA_ARCH__
        GR_CUDA_UNROLL
        for (unsigned half = 0; half < Bits; ++half) {
            reinterpret_cast<uint16_t*>(packed)[number * Bits + half] =
                words[half / 2] >> half % 2 * 16;
        }
#else
        std::memcpy(reinterpret_cast<char*>(packed) + 2 * Bits * number, words, 2 * Bits);
#endif
    }
}

//! The chunk whose bits begin at \p first_bit. It reads up to 5 words of \p packed.
template <unsigned Bits>
__host__ __device__ byte_chunk unpack_chunk(const uint32_t* packed,
                                            unsigned first_bit,
                                            bool is_msb_first)
{
    packed += first_bit / 32;
    uint32_t words[chunk_words + 1] = {};
    GR_CUDA_UNROLL
    for (unsigned word = 0; word < (Bits + 1) / 2; ++word) {
        words[word] = bits_from(packed[word], packed[word + 1], first_bit);
    }
    byte_chunk bytes;
    GR_CUDA_UNROLL
    for (unsigned word = 0; word < chunk_words; ++word) {
        const unsigned first = 4 * Bits * word;
        const uint32_t four =
            spread<Bits>(bits_from(words[first / 32], words[first / 32 + 1], first));
        bytes.words[word] = Bits > 1 && is_msb_first ? mirrored<Bits>(four) : four;
    }
    return bytes;
}

//! A thread block's stretch of a stream's bits, packed.
struct bit_window {
    //! It holds the bits of this many chunks of input and 64 more, wherever they begin.
    static constexpr unsigned most_chunks = tile_chunks - 8;

    uint32_t words[tile_chunks * chunk_words + chunk_words];

    /*!
     * A phase that takes in \p bits bits of \p in from \p first_bit on, which may be as
     * low as -128. Returns where that bit is in `words`.
     */
    __host__ __device__ unsigned
    fill(const byte_source& in, bit_format format, int first_bit, unsigned bits)
    {
        unsigned place = 0;
        unsigned chunks = 0;
        int first_byte = -lead_of(in.bytes) - 128; // an aligned chunk before any bit
        with_bit_width(format.bits, [&](auto width) {
            constexpr int each = decltype(width)::value;
            const unsigned skipped = first_bit - first_byte * each;
            place = skipped % (each * chunk_bytes);
            chunks = divide_up<unsigned>(place + bits, each * chunk_bytes);
            first_byte += static_cast<int>((skipped - place) / each);
        });
        pack(in, format, first_byte, chunks);
        return place;
    }

private:
    __host__ __device__ void
    pack(const byte_source& in, bit_format format, int first_byte, unsigned chunks)
    {
        each_thread([&](unsigned thread) {
            const thread_chunks own(in, first_byte, chunks, thread);
            with_bit_width(format.bits, [&](auto width) {
                GR_CUDA_UNROLL
                for (unsigned step = 0; step < chunks_per_thread; ++step) {
                    const unsigned number = thread_chunks::number(thread, step);
                    if (number < chunks) {
                        pack_chunk<decltype(width)::value>(
                            own.values[step], format.is_msb_first, words, number);
                    }
                }
            });
        });
    }
};

//! The chunks of a byte_sink that one tile writes.
struct chunk_range {
    unsigned first;
    unsigned count;

    __host__ __device__ chunk_range(const byte_sink& out,
                                    unsigned tile,
                                    unsigned per_tile)
        : first(tile * per_tile),
          count(out.chunks() - first < per_tile ? out.chunks() - first : per_tile)
    {
    }
};

} // namespace gr::cuda::dsp
