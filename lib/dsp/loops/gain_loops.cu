// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/loops/gain_loops.h"

#include "dsp/common/carried_scan.cuh"
#include "dsp/loops/loop_engine.cuh"
#include "dsp/loops/sample_walk.cuh"

namespace gr::cuda::dsp {
namespace {

template <class Value>
struct gain_recurrence {
    using value = Value;
    using state = typename one_rate_agc<Value>::gain_map;

    typename one_rate_agc<Value>::parameters settings;
    const Value* in;
    Value* out;

    __host__ __device__ Value load(size_t index) const { return read_only(in + index); }
    __host__ __device__ void store(size_t index, Value y) const { out[index] = y; }

    __host__ __device__ state map_of(Value x) const
    {
        const float level = magnitude_of(x);
        // Beyond 2, a product of the shares could overflow. The gain is cut to 0 anyway.
        const float lost = fminf(settings.rate * finite_or_zero(level), 2);
        return { lost,
                 1 - lost,
                 level < INFINITY ? settings.rate * settings.reference : 0,
                 0,
                 gain_limit(settings.max_gain),
                 true };
    }

    __host__ __device__ state follow(const state& now, unsigned, const state& next) const
    {
        const float from_least = next(now.least);
        const float from_most = next(now.limit());
        return { next.share_of(now.lost) + next.lost,   next.share_of(now.share_of(1)),
                 next.share_of(now.added) + next.added, fminf(from_least, from_most),
                 fmaxf(from_least, from_most),          true };
    }

    __host__ __device__ state step(const state& now, Value x) const
    {
        return follow(now, 0, map_of(x));
    }

    __host__ __device__ state summary(const chunk<Value>& x) const
    {
        state now{};
        GR_CUDA_UNROLL
        for (const Value each : x.at) {
            now = step(now, each);
        }
        return now;
    }

    __host__ __device__ void apply(const state& now, chunk<Value>& values) const
    {
        float gain = now.least;
        GR_CUDA_UNROLL
        for (Value& each : values.at) {
            const state map = map_of(each);
            each = times(each, gain);
            gain = map(gain);
        }
    }
};

} // namespace

template <class Value>
one_rate_agc<Value>::one_rate_agc(const parameters& given, unsigned channels)
    : settings(given), d_scan(channels)
{
}

template <class Value>
void one_rate_agc<Value>::run(const void* in,
                              void* out,
                              unsigned items,
                              cudaStream_t stream)
{
    d_scan.run(gain_recurrence<Value>{ settings,
                                       static_cast<const Value*>(in),
                                       static_cast<Value*>(out) },
               items,
               stream);
}

template class one_rate_agc<float>;
template class one_rate_agc<float2>;
template class loop_engine<two_rate_agc<float>>;
template class loop_engine<two_rate_agc<float2>>;

} // namespace gr::cuda::dsp
