// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/detectors/peak_finder.h"

#include "dsp/common/carried_scan.cuh"
#include "dsp/common/numbers.h"
#include "dsp/detectors/hold_off.cuh"
#include "dsp/detectors/ranked_flags.cuh"

// A summit is an item at which a climb would stop. Those that are not too soon after a
// peak are the peaks.
namespace gr::cuda::dsp {
namespace {

//! A power that is NaN, or too large or too small to average, counts as silence.
struct correlation_powers {
    const float2* values;

    __host__ __device__ float before(size_t item) const
    {
        const float power = power_of(read_only(values + item));
        return power > 1e-30F && power < 1e38F ? power : 0;
    }
    __host__ __device__ float at(size_t item) const { return before(item + 1); }
    __host__ __device__ float after(size_t item) const { return before(item + 2); }
};

struct is_summit {
    correlation_powers powers;
    float threshold;

    __host__ __device__ bool operator()(unsigned item) const
    {
        const float power = powers.at(item);
        const float next = powers.after(item);
        return power > threshold && power >= next;
    }
};

// It tests the mean of two items, in case the true peak lies between them. The mean of
// the past leaves silence out, so neither a stream's start nor a gap lowers the
// threshold.
struct relative_summits {
    using value = float;
    using state = mean_power;

    correlation_powers powers;
    chunk_flags summits;
    float threshold;
    float alpha;
    float decays[scan_levels]; //!< over 2^level chunks

    relative_summits(const float2* correlation,
                     const peak_settings& settings,
                     uint32_t* flags)
        : powers{ correlation }, summits{ flags, 1 }, threshold(settings.threshold)
    {
        // Long enough that a peak adds little to the mean. 1 - alpha is exact.
        constexpr unsigned least_memory = 1024;
        alpha = std::ldexp(
            1.0F,
            -static_cast<int>(bits_for(std::max(least_memory, 2 * settings.length))));
        double decay = std::pow(1.0 - alpha, chunk_steps);
        for (float& each : decays) {
            each = static_cast<float>(decay);
            decay *= decay;
        }
    }

    __host__ __device__ float load(size_t item) const { return powers.after(item); }

    __host__ __device__ state step(state now, float power) const
    {
        return { (1 - alpha) * now.sum + alpha * power,
                 (1 - alpha) * now.weight + (power > 0 ? alpha : 0) };
    }

    __host__ __device__ state summary(const chunk<float>& later) const
    {
        state now{};
        GR_CUDA_UNROLL
        for (const float power : later.at) {
            now = step(now, power);
        }
        return now;
    }

    __host__ __device__ state follow(state now, unsigned bits, state added) const
    {
        return { decays[bits] * now.sum + added.sum,
                 decays[bits] * now.weight + added.weight };
    }

    __host__ __device__ void
    digest(state now, const chunk<float>& later, unsigned first, unsigned channel) const
    {
        const float before = powers.before(first);
        float power = powers.at(first);
        bool was_climbing = is_above(now, before, power) && before < power;
        unsigned flags = 0;
        GR_CUDA_UNROLL
        for (unsigned index = 0; index < chunk_steps; ++index) {
            const float next = later.at[index];
            now = step(now, next);
            const bool is_high = is_above(now, power, next);
            const bool climbs = is_high && power < next;
            flags |= (is_high || was_climbing) && !climbs ? 1U << index : 0;
            was_climbing = climbs;
            power = next;
        }
        summits.put(first, channel, flags);
    }

private:
    __host__ __device__ bool is_above(state mean, float power, float next) const
    {
        return 0.5F * (power + next) * mean.weight > threshold * mean.sum;
    }
};

struct peak_listener {
    static constexpr bool changes_level = false;

    uint32_t* peaks;

    __host__ __device__ void keep(unsigned index,
                                  const trigger_word& done,
                                  unsigned /*items*/,
                                  hold_off::state /*after*/) const
    {
        peaks[index] = done.fired;
    }
};

struct peak_at {
    correlation_powers powers;
    filter_input<float2> input;
    unsigned length;

    __host__ __device__ correlation_peak operator()(unsigned item) const
    {
        float largest = 0;
        for (unsigned tap = 1; tap <= length; ++tap) {
            largest =
                fmaxf(largest, power_of(input.at(static_cast<int>(item + tap), 1, 0)));
        }
        return { item,
                 powers.before(item),
                 powers.at(item),
                 powers.after(item),
                 powers.values[item + 1],
                 largest };
    }
};

} // namespace

peak_finder::peak_finder(const peak_settings& given) : settings(given), d_mean(1) {}

void peak_finder::search(const float2* correlation,
                         const filter_input<float2>& input,
                         unsigned items,
                         cudaStream_t stream)
{
    d_correlation = correlation;
    d_input = input;
    const unsigned words = hold_off::words_for(items);
    uint32_t* summits = d_summits.at_least(words, stream);
    if (settings.is_relative) {
        d_mean.run(relative_summits(correlation, settings, summits), items, stream);
    } else {
        flag_items(
            is_summit{ { correlation }, settings.threshold }, items, summits, stream);
    }
    d_trigger.run(summits,
                  items,
                  settings.spacing - 1,
                  peak_listener{ d_peaks.reset(words, stream) },
                  stream);
    d_peaks.count(stream);
}

void peak_finder::list(const mark_page<correlation_peak>& page, cudaStream_t stream) const
{
    d_peaks.list(page, peak_at{ { d_correlation }, d_input, settings.length }, stream);
}

} // namespace gr::cuda::dsp
