// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/statistics/hysteresis.h"

#include "dsp/common/carried_scan.cuh"

namespace gr::cuda::dsp {
namespace {

struct newest_crossing {
    using value = float;
    using state = hysteresis::crossing;

    hysteresis::limits limits;
    const float* in;
    float* out;

    __host__ __device__ float load(size_t index) const { return read_only(in + index); }
    __host__ __device__ void store(size_t index, float y) const { out[index] = y; }

    __host__ __device__ state step(state now, float x) const
    {
        return x > limits.high ? state::high : x < limits.low ? state::low : now;
    }

    __host__ __device__ state summary(const chunk<float>& x) const
    {
        state now = state::none;
        GR_CUDA_UNROLL
        for (const float each : x.at) {
            now = step(now, each);
        }
        return now;
    }

    __host__ __device__ state follow(state now, unsigned /*bits*/, state later) const
    {
        return later == state::none ? now : later;
    }

    __host__ __device__ void apply(state now, chunk<float>& values) const
    {
        GR_CUDA_UNROLL
        for (float& each : values.at) {
            now = step(now, each);
            each = limits.output(now);
        }
    }
};

} // namespace

hysteresis::hysteresis(const limits& given) : settings(given), d_scan(1) {}

void hysteresis::run(const void* in, void* out, unsigned items, cudaStream_t stream)
{
    d_scan.run(newest_crossing{ settings,
                                static_cast<const float*>(in),
                                static_cast<float*>(out) },
               items,
               stream);
}

} // namespace gr::cuda::dsp
