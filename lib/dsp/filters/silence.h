// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/word_bits.h"
#include "dsp/filters/fir_input.h"

#include <climits>

// The FFT form spreads rounding noise over a whole segment. Squelches and demodulators
// tell that from silence, so the outputs whose windows hold only zeros are set right.
namespace gr::cuda::dsp {

__host__ __device__ inline bool is_sound(float sample) { return sample != 0; }
__host__ __device__ inline bool is_sound(float2 sample)
{
    return sample.x != 0 || sample.y != 0;
}

//! The threads of a thread block, which the host plays one after another.
struct thread_team {
    static constexpr unsigned word_bits = 32;
    unsigned threads; //!< a multiple of word_bits

    //! Calls step(thread) for each, and waits for them all.
    template <class Step>
    __host__ __device__ void together(const Step& step) const
    {
#ifdef __CUDA_ARCH__
        step(threadIdx.x);
        __syncthreads();
#else
        for (unsigned thread = 0; thread < threads; ++thread) {
            step(thread);
        }
#endif
    }

    //! All the threads of a warp call this at once, with the bits of one word.
    __host__ __device__ static void set_bit(unsigned* words, unsigned index, bool bit)
    {
        const unsigned place = index % word_bits;
#ifdef __CUDA_ARCH__
        const unsigned word = __ballot_sync(~0U, bit);
        if (place == 0) {
            words[index / word_bits] = word;
        }
#else
        unsigned& word = words[index / word_bits];
        word = (place == 0 ? 0 : word) | (bit ? 1U << place : 0);
#endif
    }
};

//! The windows of \p length items that begin at \p count items in a row, in one channel.
struct window_span {
    unsigned first;
    unsigned count; //!< a multiple of 32, and at most 32 for each thread
    unsigned length;
    unsigned channels;
    unsigned channel;
};

constexpr unsigned silence_words_per_thread = 5;

/*!
 * Calls found(item) with the first item of each of \p windows that holds only zeros.
 * The whole \p team calls this, and shares \p scratch: silence_words_per_thread each.
 */
template <class Sample, class Call, class Found>
__host__ __device__ void find_silence(const thread_team& team,
                                      const Call& call,
                                      const window_span& windows,
                                      unsigned* scratch,
                                      const Found& found)
{
    constexpr unsigned bits = thread_team::word_bits;
    constexpr unsigned never = UINT_MAX;
    const unsigned threads = team.threads;
    const auto sounds = [&](unsigned offset) {
        Sample value[1];
        const auto item = static_cast<int>(windows.first + offset);
        read_unmixed(value, call, { item, 0, 1, windows.channels, windows.channel });
        return is_sound(value[0]);
    };

    unsigned* const words = scratch; // a bit for each item at which a window begins
    team.together([&](unsigned thread) {
        for (unsigned offset = thread; offset < windows.count; offset += threads) {
            thread_team::set_bit(words, offset, sounds(offset));
        }
    });

    // The first sound in each word, then in each thread's share of the items after them.
    const unsigned places = 2 * threads;
    unsigned* next = scratch + threads;
    team.together([&](unsigned thread) {
        const unsigned word = thread * bits < windows.count ? words[thread] : 0;
        next[thread] = word == 0 ? never : thread * bits + earliest_flag(word);
        const unsigned end = windows.count + windows.length - 1;
        unsigned offset = windows.count + thread;
        while (offset < end && !sounds(offset)) {
            offset += threads;
        }
        next[threads + thread] = offset < end ? offset : never;
    });

    // Each becomes the first sound in its own place or any later one.
    unsigned* merged = next + places;
    for (unsigned gap = 1; gap < places; gap *= 2) {
        team.together([&](unsigned thread) {
            for (unsigned place = thread; place < places; place += threads) {
                const unsigned later = place + gap < places ? next[place + gap] : never;
                merged[place] = later < next[place] ? later : next[place];
            }
        });
        unsigned* const spent = next;
        next = merged;
        merged = spent;
    }

    team.together([&](unsigned thread) {
        for (unsigned offset = thread; offset < windows.count; offset += threads) {
            const unsigned rest = words[offset / bits] >> offset % bits;
            const unsigned zeros =
                rest == 0 ? next[offset / bits + 1] - offset : earliest_flag(rest);
            if (zeros >= windows.length) {
                found(windows.first + offset);
            }
        }
    });
}

} // namespace gr::cuda::dsp
