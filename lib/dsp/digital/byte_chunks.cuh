// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"
#include "dsp/common/launch.cuh"

#include <cstring>

// Streams of bytes, 16 at a time, at any address. A stream has fewer than 2^31 bytes.
namespace gr::cuda::dsp {

constexpr int chunk_bytes = 16;
constexpr int chunk_words = 4;

struct alignas(chunk_bytes) byte_chunk {
    uint32_t words[chunk_words];
};

__host__ __device__ constexpr uint32_t in_each_byte(unsigned value)
{
    return value * 0x01010101U;
}

__host__ __device__ constexpr unsigned byte_of(uint32_t word, unsigned byte)
{
    return word >> 8 * byte & 0xFF;
}

//! The 32 bits from bit \p first % 32 of \p low on, which \p high continues.
__host__ __device__ inline uint32_t bits_from(uint32_t low, uint32_t high, unsigned first)
{
    return static_cast<uint32_t>((uint64_t{ high } << 32 | low) >> first % 32);
}

//! How far \p address lies past the start of an aligned chunk.
__host__ __device__ inline int lead_of(const uint8_t* address)
{
    return static_cast<int>(reinterpret_cast<uintptr_t>(address) % chunk_bytes);
}

//! \p address must be aligned for a Word.
template <class Word>
__host__ __device__ Word word_at(const uint8_t* address)
{
#ifdef __CUDA_ARCH__
    return __ldg(reinterpret_cast<const Word*>(address));
#else
    Word word;
    std::memcpy(&word, address, sizeof(word));
    return word;
#endif
}

__host__ __device__ inline byte_chunk chunk_at(const uint8_t* aligned)
{
    const auto whole = word_at<uint4>(aligned);
    return { { whole.x, whole.y, whole.z, whole.w } };
}

//! Bytes that the kernel does not write. No byte outside them is read: each counts as 0.
struct byte_source {
    const uint8_t* bytes;
    int count;

    __host__ __device__ byte_chunk at(int first) const
    {
        if (first >= 0 && first <= count - chunk_bytes && lead_of(bytes + first) == 0) {
            return chunk_at(bytes + first);
        }
        const bool has_margins = first >= 3 && first <= count - chunk_bytes - 4;
        return has_margins ? across_words(bytes + first) : byte_by_byte(first);
    }

private:
    __host__ __device__ static byte_chunk across_words(const uint8_t* address)
    {
        const int skew = lead_of(address) % 4;
        uint32_t words[chunk_words + 1];
        GR_CUDA_UNROLL
        for (int word = 0; word <= chunk_words; ++word) {
            words[word] = word_at<uint32_t>(address - skew + 4 * word);
        }
        byte_chunk result;
        GR_CUDA_UNROLL
        for (int word = 0; word < chunk_words; ++word) {
            result.words[word] = bits_from(words[word], words[word + 1], 8 * skew);
        }
        return result;
    }

    __host__ __device__ byte_chunk byte_by_byte(int first) const
    {
        byte_chunk result{};
        if (first < count) {
            GR_CUDA_UNROLL
            for (int byte = 0; byte < chunk_bytes; ++byte) {
                if (first >= -byte && first < count - byte) {
                    result.words[byte / 4] |= uint32_t{ bytes[first + byte] }
                                              << byte % 4 * 8;
                }
            }
        }
        return result;
    }
};

//! Bytes to be written in aligned chunks, of which the first and the last may overhang.
struct byte_sink {
    uint8_t* bytes;
    int count;

    __host__ __device__ unsigned chunks() const
    {
        return count > 0 ? divide_up<unsigned>(
                               lead_of(bytes) + static_cast<unsigned>(count), chunk_bytes)
                         : 0;
    }

    //! The index of the first byte of chunk \p number. For chunk 0 it may be negative.
    __host__ __device__ int start_of(unsigned number) const
    {
        return static_cast<int>(number * chunk_bytes - lead_of(bytes));
    }

    __host__ __device__ void put(unsigned number, const byte_chunk& values) const
    {
        const int first = start_of(number);
        if (first >= 0 && first <= count - chunk_bytes) {
            *reinterpret_cast<uint4*>(bytes + first) = {
                values.words[0], values.words[1], values.words[2], values.words[3]
            };
        } else if (first < count) {
            GR_CUDA_UNROLL
            for (int byte = 0; byte < chunk_bytes; ++byte) {
                if (first >= -byte && first < count - byte) {
                    bytes[first + byte] = values.words[byte / 4] >> byte % 4 * 8;
                }
            }
        }
    }
};

constexpr unsigned chunks_per_thread = 4;
constexpr unsigned tile_chunks = block_threads * chunks_per_thread;

//! One thread's chunks of a tile, whose loads are all in flight together.
struct thread_chunks {
    byte_chunk values[chunks_per_thread];

    //! Chunk \p step of \p thread has this number in the tile.
    __host__ __device__ static unsigned number(unsigned thread, unsigned step)
    {
        return step * block_threads + thread;
    }

    //! The tile has \p count chunks from byte \p first on. The rest are zeros.
    __host__ __device__ thread_chunks(const byte_source& in,
                                      int first,
                                      unsigned count,
                                      unsigned thread)
    {
        GR_CUDA_UNROLL
        for (unsigned step = 0; step < chunks_per_thread; ++step) {
            const unsigned own = number(thread, step);
            values[step] = own < count
                               ? in.at(first + static_cast<int>(own) * chunk_bytes)
                               : byte_chunk{};
        }
    }
};

/*!
 * Calls take(number, chunk) for \p thread's share of a tile of \p count chunks from byte
 * \p first on. \p count is a multiple of block_threads.
 */
template <class Take>
__host__ __device__ __forceinline__ void load_chunks(
    const byte_source& in, int first, unsigned count, unsigned thread, const Take& take)
{
    unsigned number = thread;
    if (first >= 0 && first <= in.count - static_cast<int>(count) * chunk_bytes &&
        lead_of(in.bytes + first) == 0) {
        GR_CUDA_NO_UNROLL
        for (unsigned batch = 0; batch < count / tile_chunks; ++batch) {
            const uint8_t* own = in.bytes + first + number * chunk_bytes;
            byte_chunk values[chunks_per_thread];
            GR_CUDA_UNROLL
            for (unsigned step = 0; step < chunks_per_thread; ++step) {
                values[step] = chunk_at(own + step * block_threads * chunk_bytes);
            }
            GR_CUDA_UNROLL
            for (unsigned step = 0; step < chunks_per_thread; ++step) {
                take(number + step * block_threads, values[step]);
            }
            number += tile_chunks;
        }
    }
    GR_CUDA_NO_UNROLL
    for (; number < count; number += block_threads) {
        take(number, in.at(first + static_cast<int>(number) * chunk_bytes));
    }
}

} // namespace gr::cuda::dsp
