// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/chunks.cuh"
#include "dsp/common/word_bits.h"

#include <cstring>

// A flag for each item, 32 to a word, of which the lowest is the earliest. The words of
// several channels are interleaved, as their items are.
namespace gr::cuda::dsp {

//! Where the digest() of a carried_scan puts the flags of a chunk.
struct chunk_flags {
    uint32_t* words;
    unsigned channels;

    __host__ __device__ void put(unsigned step, unsigned channel, uint16_t flags) const
    {
        static_assert(chunk_steps == 8 * sizeof(flags));
        auto* word =
            reinterpret_cast<char*>(words + step / word_flags * channels + channel);
        memcpy(word + step % word_flags / 8, &flags, sizeof(flags));
    }
};

constexpr unsigned flags_per_thread = 8;

template <class Test>
__global__ void __launch_bounds__(block_threads)
    flag_kernel(const __grid_constant__ Test test, unsigned items, uint32_t* words)
{
    const unsigned first = blockIdx.x * block_threads * flags_per_thread + threadIdx.x;
    bool flags[flags_per_thread];
#pragma unroll
    for (unsigned step = 0; step < flags_per_thread; ++step) {
        flags[step] = test(min(first + step * block_threads, items - 1));
    }
#pragma unroll
    for (unsigned step = 0; step < flags_per_thread; ++step) {
        const unsigned item = first + step * block_threads;
        const uint32_t word = __ballot_sync(~0U, flags[step] && item < items);
        if (item % word_flags == 0 && item < items) {
            words[item / word_flags] = word;
        }
    }
}

//! Queues the flags test(item) of one channel. \p items is above 0.
template <class Test>
void flag_items(const Test& test, unsigned items, uint32_t* words, cudaStream_t stream)
{
    launch(
        stream,
        [&] {
            flag_kernel<<<blocks_for(items, flags_per_thread),
                          block_threads,
                          0,
                          stream>>>(test, items, words);
        },
        [=] {
            std::fill_n(words, divide_up(items, word_flags), 0);
            for (unsigned item = 0; item < items; ++item) {
                words[item / word_flags] |= uint32_t{ test(item) } << item % word_flags;
            }
        });
}

} // namespace gr::cuda::dsp
