// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/displays/trace_store.h"

#include <cstdint>

// An oscilloscope's sweeps, within one call. Its new samples are numbered from 0, and
// those of a whole sweep before them can still be read.
namespace gr::cuda::dsp {

//! In samples, with 32 bits after the point: a symbol need not last a whole number.
using sweep_time = int64_t;
constexpr sweep_time one_sample = sweep_time{ 1 } << 32;
constexpr sweep_time no_sweep = INT64_MIN;

__host__ __device__ inline int sample_before(sweep_time time)
{
    return static_cast<int>(time >> 32);
}
__host__ __device__ inline int sample_after(sweep_time time)
{
    return sample_before(time + one_sample - 1);
}
__host__ __device__ inline float fraction_of(sweep_time time)
{
    return static_cast<float>(static_cast<uint32_t>(time)) * 0x1p-32F;
}

//! The real and imaginary parts of a complex stream are a trace each.
struct trace_samples {
    const float* first[most_traces];
    int stride;
    int count;
    const float* earlier = nullptr; //!< by trace
    int earlier_count = 0;

    __host__ __device__ float at(unsigned trace, int sample) const
    {
        return sample >= 0 ? first[trace][sample * stride]
                           : earlier[(trace + 1) * earlier_count + sample];
    }
};

//! When sweeps begin, on the device. Any may be no_sweep.
struct sweep_list {
    const sweep_time* unfinished; //!< the first, which an earlier call began
    const sweep_time* begun;
    unsigned count; //!< of both

    __host__ __device__ sweep_time operator[](unsigned number) const
    {
        return *(number == 0 ? unfinished : begun + (number - 1));
    }
};

} // namespace gr::cuda::dsp
