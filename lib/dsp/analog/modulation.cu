// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/analog/modulation.h"

#include "dsp/common/carried_scan.cuh"
#include "dsp/pointwise/transform.cuh"

namespace gr::cuda::dsp {
namespace {

// A chunk's samples are summed first and scaled afterwards, which spares most of the
// 128-bit products.
template <class Output>
struct phase_sum {
    using value = float; //!< a sample going in, and half turns coming out
    using state = angle;

    angle_scale scale;
    float amplitude;
    phase_timing timing;
    const float* in;
    Output* out;

    // One NaN or overflow would end the tone for good.
    __host__ __device__ float load(size_t index) const
    {
        const float x = read_only(in + index);
        return fabsf(x) < 0x1p100F ? x : 0;
    }

    __host__ __device__ void store(size_t index, float phase) const
    {
        const float2 tone = times(phasor_of_half_turns(phase), amplitude);
        if constexpr (std::is_class_v<Output>) {
            out[index] = tone;
        } else {
            out[index] = tone.x;
        }
    }

    __host__ __device__ angle step(angle now, float x) const
    {
        return now + scale.exactly(x);
    }

    __host__ __device__ angle summary(const chunk<float>& x) const
    {
        compensated_sum sum({});
        GR_CUDA_UNROLL
        for (const float each : x.at) {
            sum.add(each);
        }
        return scale.exactly(sum.parts().high) + scale.exactly(sum.parts().low);
    }

    __host__ __device__ angle follow(angle now, unsigned /*bits*/, angle added) const
    {
        return now + added;
    }

    __host__ __device__ void apply(angle now, chunk<float>& values) const
    {
        const float first = half_turns(now);
        float before = first;
        compensated_sum sum({});
        GR_CUDA_UNROLL
        for (float& each : values.at) {
            sum.add(each);
            const float after = first + scale.in_half_turns(sum.parts());
            each = timing == phase_timing::at_once ? after : before;
            before = after;
        }
    }
};

} // namespace

template <class Output>
oscillator<Output>::oscillator(angle_scale scale,
                               float amplitude,
                               phase_timing timing,
                               unsigned channels)
    : d_scale(scale), d_amplitude(amplitude), d_timing(timing), d_scan(channels)
{
}

template <class Output>
void oscillator<Output>::run(const void* in,
                             void* out,
                             unsigned items,
                             cudaStream_t stream)
{
    d_scan.run(phase_sum<Output>{ d_scale,
                                  d_amplitude,
                                  d_timing,
                                  static_cast<const float*>(in),
                                  static_cast<Output*>(out) },
               items,
               stream);
}

template class oscillator<float>;
template class oscillator<float2>;
template struct pointwise<phase_modulation>;

} // namespace gr::cuda::dsp
