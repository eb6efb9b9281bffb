// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/detectors/flags.cuh"
#include "dsp/detectors/hold_off.h"

/*
 * A Listener has
 *   changes_level                                  whether firing changes the level
 *   keep(index, trigger_word, items, state after)  for each word of each channel
 *
 * After 2 * hold + 1 equal flags the trigger is at rest at their level, whatever came
 * before. So a thread can begin at each segment that follows such a run, and goes on to
 * the next that does. The result is exact. At worst one thread takes a whole channel, a
 * word or a firing at a time.
 */
namespace gr::cuda::dsp {

//! What a trigger did in the items of one word.
struct alignas(16) trigger_word {
    uint32_t high;    //!< before each item, and after the last unless the word is full
    uint32_t holding; //!< likewise
    uint32_t fired;
    unsigned left; //!< before the first item

    //! How many items are still to be ignored before \p item, at which it is holding.
    __host__ __device__ unsigned left_before(unsigned item, unsigned hold) const
    {
        const uint32_t earlier = fired & first_flags(item);
        return earlier != 0 ? latest_flag(earlier) + 1 + hold - item : left - item;
    }
};

template <class Listener>
struct trigger_walk {
    using state = hold_off::state;

    Listener listener;
    const uint32_t* flags;
    divider channels;
    unsigned items;
    unsigned words;
    unsigned hold;
    unsigned segment_words; //!< they hold more than 2 * hold + 1 flags
    channel_state<state>::step carried;

    __host__ __device__ void operator()(size_t thread) const
    {
        const auto [segment, channel] = channels.divide(thread);
        unsigned word = segment * segment_words;
        state now{};
        if (segment == 0) {
            // A setter may have shortened the hold. One that had begun stays begun.
            now = carried.before[channel];
            now.left = now.left <= hold ? now.left : hold > 0 ? hold : 1;
        } else if (is_at_rest(word, channel)) {
            now.is_high = flags_of(word - 1, channel) >> (word_flags - 1) != 0;
        } else {
            return;
        }
        do {
            for (const unsigned end = word + segment_words; word < end && word < words;
                 ++word) {
                const unsigned count = word + 1 < words ? word_flags : items % word_flags;
                const trigger_word done =
                    walk(now, count > 0 ? flags_of(word, channel) : 0, count);
                listener.keep(word * channels.value() + channel, done, count, now);
            }
        } while (word < words && !is_at_rest(word, channel));
        if (word == words) {
            carried.after[channel] = now;
        }
    }

private:
    __host__ __device__ uint32_t flags_of(unsigned word, unsigned channel) const
    {
        return read_only(flags + word * channels.value() + channel);
    }

    __host__ __device__ bool is_at_rest(unsigned word, unsigned channel) const
    {
        const bool is_high = Listener::changes_level &&
                             flags_of(word - 1, channel) >> (word_flags - 1) != 0;
        const uint32_t level = is_high ? ~0U : 0;
        unsigned run = 2 * hold + 1;
        for (; run > word_flags; run -= word_flags) {
            if (flags_of(--word, channel) != level) {
                return false;
            }
        }
        return (flags_of(word - 1, channel) ^ level) >> (word_flags - run) == 0;
    }

    __host__ __device__ trigger_word walk(state& now, uint32_t word, unsigned count) const
    {
        trigger_word done{ now.is_high ? ~0U : 0, first_flags(now.left), 0, now.left };
        unsigned ready = now.left; // the first item at which it can fire
        while (const uint32_t due = (now.is_high ? ~word : word) & first_flags(count) &
                                    ~first_flags(ready)) {
            const unsigned item = earliest_flag(due);
            const uint32_t later = ~first_flags(item + 1);
            ready = item + 1 + hold;
            done.fired |= 1U << item;
            done.holding |= later & first_flags(ready);
            if constexpr (Listener::changes_level) {
                done.high ^= later;
                now.is_high = !now.is_high;
            }
        }
        now.left = ready > count ? ready - count : 0;
        return done;
    }
};

template <class Listener>
void hold_off::run(const uint32_t* flags,
                   unsigned items,
                   unsigned hold,
                   const Listener& listener,
                   cudaStream_t stream)
{
    constexpr unsigned least_segment_words = 8; // a sector of memory
    const unsigned words = words_for(items);
    const unsigned segment_words =
        std::max(least_segment_words, divide_up(2 * hold + 1, word_flags) + 1);
    for_each_index(trigger_walk<Listener>{ listener,
                                           flags,
                                           divider(d_channels),
                                           items,
                                           words,
                                           hold,
                                           segment_words,
                                           d_state.advance() },
                   size_t{ divide_up(words, segment_words) } * d_channels,
                   stream);
}

} // namespace gr::cuda::dsp
