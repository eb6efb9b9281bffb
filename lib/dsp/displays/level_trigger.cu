// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/displays/level_trigger.h"

#include "dsp/common/indexing.h"
#include "dsp/detectors/flags.cuh"

#include <cmath>

/*
 * Each trigger decides where the search for the next begins, and on a periodic signal
 * that chain never forgets its start. So a call is cut into segments. Threads walk each
 * segment from every place at which the chain could enter it, one thread then links the
 * segments, and a last walk of each writes its triggers.
 */
namespace gr::cuda::dsp {
namespace {

struct crosses_level {
    trace_samples samples;
    level_trigger::rule when;

    __host__ __device__ bool operator()(unsigned sample) const
    {
        const float before = samples.at(when.trace, static_cast<int>(sample) - 1);
        const float now = samples.at(when.trace, static_cast<int>(sample));
        return when.rises ? before <= when.level && now > when.level
                          : before >= when.level && now < when.level;
    }
};

struct has_flags {
    const uint32_t* words;

    __host__ __device__ bool operator()(unsigned word) const { return words[word] != 0; }
};

//! The flags, and above them two tiers that have a flag for each word below that has any.
struct flag_tiers {
    static constexpr int count = 3;
    uint32_t* words[count];

    //! The first flag from \p first on, or \p end if there is none before that.
    __host__ __device__ int next(int first, int end) const
    {
        for (int tier = 0; first < end;) {
            const int shift = 5 * tier;
            const int place = first >> shift;
            const uint32_t word =
                read_only(words[tier] + place / word_flags) >> place % word_flags;
            if (word == 0) {
                first = (place / word_flags + 1) * word_flags << shift;
                tier = lesser(tier + 1, count - 1);
            } else {
                first = (place + earliest_flag(word)) << shift;
                if (tier-- == 0) {
                    break;
                }
            }
        }
        return lesser(first, end);
    }
};

struct trigger_chain {
    level_trigger::rule when;
    flag_tiers flags;
    int samples;
    int segment; //!< in samples
    int segments;
    int entries; //!< the first places of a segment, one of which the chain enters at
    int* exits;  //!< by segment and entry
    int* entered;

    //! Where the trigger is armed after a segment. \p starts may be null.
    __host__ __device__ int walk(int number, int armed, sweep_time* starts) const
    {
        const int end = lesser((number + 1) * segment, samples);
        while (armed < end) {
            const int limit =
                when.patience > 0 ? lesser(armed + when.patience, samples) : end;
            const int trigger = flags.next(larger(armed, 0), limit);
            if (trigger == (when.patience > 0 ? samples : end)) {
                return when.patience > 0 ? armed
                                         : end; // patience runs on into the next call
            }
            if (starts != nullptr) {
                starts[trigger / when.hold] = (trigger - when.delay) * one_sample;
            }
            armed = trigger + when.hold;
        }
        return armed;
    }
};

struct walk_every_entry {
    trigger_chain chain;

    __host__ __device__ void operator()(int index) const
    {
        const int number = index / chain.entries;
        chain.exits[index] =
            chain.walk(number, number * chain.segment + index % chain.entries, nullptr);
    }
};

struct link_segments {
    trigger_chain chain;
    int* carried;
    bool is_rearmed;
    int rearmed;

    __host__ __device__ void operator()(size_t /*only*/) const
    {
        int armed = is_rearmed ? rearmed : *carried;
        for (int number = 0; number < chain.segments; ++number) {
            chain.entered[number] = armed;
            const int entry = armed - number * chain.segment;
            armed = entry >= 0 && entry < chain.entries
                        ? chain.exits[number * chain.entries + entry]
                        : chain.walk(number, armed, nullptr);
        }
        *carried = armed - chain.samples;
    }
};

struct write_triggers {
    trigger_chain chain;
    sweep_time* starts;

    __host__ __device__ void operator()(int number) const
    {
        chain.walk(number, chain.entered[number], starts);
    }
};

} // namespace

void level_trigger::run(const rule& when,
                        const trace_samples& samples,
                        sweep_time* starts)
{
    const auto count = static_cast<unsigned>(samples.count);
    flag_tiers flags{ { d_flags.at_least(count / 16 + flag_tiers::count, d_stream) } };
    flag_items(crosses_level{ samples, when }, count, flags.words[0], d_stream);
    unsigned words = divide_up(count, word_flags);
    for (int tier = 1; tier < flag_tiers::count; ++tier) {
        flags.words[tier] = flags.words[tier - 1] + words;
        flag_items(
            has_flags{ flags.words[tier - 1] }, words, flags.words[tier], d_stream);
        words = divide_up(words, word_flags);
    }

    // A walk and the linking then take about as many steps.
    const int reach = when.hold + when.patience;
    const int segment =
        std::max(static_cast<int>(std::sqrt(0.5 * count * when.hold)), 4 * reach);
    const int segments = divide_up(samples.count, segment);
    const int entries = segments > 1 ? reach : 0;
    int* places = d_places.at_least(segments * (entries + 1), d_stream);
    const trigger_chain chain{ when,     flags,   samples.count,     segment,
                               segments, entries, places + segments, places };
    for_each_index(walk_every_entry{ chain }, segments * entries, d_stream);
    for_each_index(
        link_segments{
            chain, d_armed.data(), d_rearmed.has_value(), d_rearmed.value_or(0) },
        1,
        d_stream);
    for_each_index(write_triggers{ chain, starts }, segments, d_stream);
    d_rearmed.reset();
}

} // namespace gr::cuda::dsp
