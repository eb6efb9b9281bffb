// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/detectors/squelch.h"

#include "dsp/common/carried_scan.cuh"
#include "dsp/common/quick_math.h"
#include "dsp/detectors/hold_off.cuh"
#include "dsp/detectors/ranked_flags.cuh"

#include <cfloat>

namespace gr::cuda::dsp {
namespace {

//! A single-pole filter of the power, which flags the items that reach the threshold.
struct power_smoother {
    using value = float;
    using state = compensated;

    chunk_flags loud;
    compensated threshold;
    compensated alpha;
    compensated kept;                //!< 1 - alpha
    compensated decays[scan_levels]; //!< over 2^level chunks
    float weights[chunk_steps];      //!< of each input of a chunk, at its end

    power_smoother(const squelch_settings& settings, const chunk_flags& flags)
        : loud(flags),
          threshold(compensated_of(threshold_of(settings.decibels))),
          alpha(compensated_of(settings.alpha)),
          kept(compensated_of(1 - settings.alpha))
    {
        double decay = 1;
        for (unsigned step = chunk_steps; step-- > 0; decay *= 1 - settings.alpha) {
            weights[step] = static_cast<float>(settings.alpha * decay);
        }
        for (compensated& each : decays) {
            each = compensated_of(decay);
            decay *= decay;
        }
    }

    __host__ __device__ state step(state now, float power) const
    {
        return add_product(product_term(alpha, power), kept, now);
    }

    // A float will do, as its error is no more than that of each item's power.
    __host__ __device__ state summary(const chunk<float>& powers) const
    {
        float sum = 0;
        GR_CUDA_UNROLL
        for (unsigned step = 0; step < chunk_steps; ++step) {
            sum += weights[step] * powers.at[step];
        }
        return { sum, 0 };
    }

    __host__ __device__ state follow(state now, unsigned bits, state added) const
    {
        return add_product(added, decays[bits], now);
    }

    // It follows the excess over the threshold, which is small, and so precise, just
    // where that matters.
    __host__ __device__ void
    digest(state now, const chunk<float>& powers, unsigned first, unsigned channel) const
    {
        float excess = minus(now, threshold).high;
        unsigned flags = 0;
        GR_CUDA_UNROLL
        for (unsigned step = 0; step < chunk_steps; ++step) {
            excess = kept.high * excess +
                     alpha.high * (powers.at[step] - threshold.high - threshold.low);
            flags |= excess >= 0 ? 1U << step : 0;
        }
        loud.put(first, channel, flags);
    }

private:
    // Silence must stay below any threshold but 0.
    static double threshold_of(double decibels)
    {
        const double power = std::pow(10.0, decibels / 10);
        return power == 0 ? 0 : std::clamp<double>(power, FLT_MIN, FLT_MAX);
    }
};

template <class Sample>
struct smoothed_power : power_smoother {
    const Sample* in;

    // A NaN or an infinity would stay in the filter for ever.
    __host__ __device__ float load(size_t index) const
    {
        constexpr float most_power = 1e38F;
        float power = 0;
        if constexpr (const Sample x = read_only(in + index); std::is_class_v<Sample>) {
            power = power_of(x);
        } else {
            power = x * x;
        }
        return power < most_power ? power : 0;
    }
};

// An item is shaped by the state after it, which is the state before the next. So bit k
// of `high`, `holding` and `passing` belongs to item k - 1.
struct burst_listener {
    static constexpr bool changes_level = true;

    trigger_word* words;
    uint32_t* edges;   //!< or null
    uint32_t* passing; //!< or null

    __host__ __device__ void keep(unsigned index,
                                  const trigger_word& done,
                                  unsigned items,
                                  hold_off::state after) const
    {
        words[index] = done;
        const uint32_t passes = done.high | done.holding;
        if (edges != nullptr) {
            const uint32_t last = after.is_high || after.left > 0 ? 1 : 0;
            const uint32_t next = passes >> 1 | last << (word_flags - 1);
            edges[index] = (passes ^ next) & first_flags(items);
        }
        if (passing != nullptr) {
            passing[index] = passes;
        }
    }
};

struct edge_at {
    __host__ __device__ burst_edge operator()(unsigned item) const { return { item }; }
};

template <class Sample>
struct shaped_output {
    static constexpr unsigned per_thread = 4;

    const Sample* in;
    Sample* out;
    const trigger_word* words;
    const unsigned* ranks; //!< null unless it gates
    divider channels;
    unsigned values;
    unsigned first_bit; //!< that of the first item: 0 or 1
    unsigned ramp;
    float ramp_step; //!< in radians

    __host__ __device__ void operator()(size_t thread) const
    {
        const auto own = static_cast<unsigned>(thread);
        const unsigned first =
            own / block_threads * block_threads * per_thread + own % block_threads;
        Sample samples[per_thread];
        uint2 states[per_thread];
        GR_CUDA_UNROLL
        for (unsigned step = 0; step < per_thread; ++step) {
            const unsigned wanted = first + step * block_threads;
            const unsigned index = wanted < values ? wanted : values - 1;
            const trigger_word* word = words + place_of(index).word;
            samples[step] = read_only(in + index);
            states[step] = { read_only(&word->high), read_only(&word->holding) };
        }
        GR_CUDA_UNROLL
        for (unsigned step = 0; step < per_thread; ++step) {
            if (const unsigned index = first + step * block_threads; index < values) {
                put(index, samples[step], states[step].x, states[step].y);
            }
        }
    }

private:
    struct place {
        unsigned word;
        unsigned bit;
    };

    __host__ __device__ place place_of(unsigned index) const
    {
        const auto [item, channel] = channels.divide(index);
        const unsigned bit = item + first_bit;
        return { bit / word_flags * channels.value() + channel, bit % word_flags };
    }

    __host__ __device__ void
    put(unsigned index, Sample sample, uint32_t high, uint32_t holding) const
    {
        const auto [word, bit] = place_of(index);
        const uint32_t passing = high | holding;
        if ((holding >> bit & 1) != 0) {
            const auto left = static_cast<float>(words[word].left_before(bit, ramp));
            const float swing = 0.5F * quick_phasor(left * ramp_step).x;
            sample = times(sample, (high >> bit & 1) != 0 ? 0.5F + swing : 0.5F - swing);
        }
        const bool passes = (passing >> bit & 1) != 0;
        if (ranks == nullptr) {
            out[index] = passes ? sample : Sample{};
        } else if (passes) {
            const unsigned given_before =
                first_bit & (read_only(&words->high) | read_only(&words->holding));
            out[read_only(ranks + word) + ones_in(passing & first_flags(bit)) -
                given_before] = sample;
        }
    }
};

} // namespace

template <class Sample>
squelch<Sample>::squelch(const squelch_settings& given,
                         unsigned channels,
                         bool find_edges)
    : settings(given),
      d_channels(channels),
      d_finds_edges(find_edges),
      d_power(channels),
      d_trigger(channels)
{
}

template <class Sample>
void squelch<Sample>::decide(const Sample* in, unsigned items, cudaStream_t stream)
{
    const unsigned words = hold_off::words_for(items) * d_channels;
    const chunk_flags loud{ d_loud.at_least(words, stream), d_channels };
    d_power.run(smoothed_power<Sample>{ { settings, loud }, in }, items, stream);
    d_trigger.run(
        loud.words,
        items,
        settings.ramp,
        burst_listener{ d_words.at_least(words, stream),
                        d_finds_edges ? d_edges.reset(words, stream) : nullptr,
                        settings.gates ? d_passing.reset(words, stream) : nullptr },
        stream);
    if (d_finds_edges) {
        d_edges.count(stream);
    }
}

template <class Sample>
void squelch<Sample>::list(const mark_page<burst_edge>& page, cudaStream_t stream) const
{
    d_edges.list(page, edge_at{}, stream);
}

template <class Sample>
void squelch<Sample>::write(
    const Sample* in, Sample* out, unsigned items, bool is_behind, cudaStream_t stream)
{
    using body = shaped_output<Sample>;
    unsigned* ranks = nullptr;
    if (settings.gates) {
        ranks = d_ranks.at_least(d_passing.word_count(), stream);
        d_passing.count(stream);
        d_passing.rank_words(ranks, stream);
    }
    const unsigned values = items * d_channels;
    for_each_index(body{ in,
                         out,
                         d_words.data(),
                         ranks,
                         divider(d_channels),
                         values,
                         is_behind ? 0U : 1U,
                         settings.ramp,
                         static_cast<float>(M_PI / std::max(settings.ramp, 1U)) },
                   size_t{ divide_up(values, block_threads * body::per_thread) } *
                       block_threads,
                   stream);
}

template class squelch<float>;
template class squelch<float2>;

} // namespace gr::cuda::dsp
