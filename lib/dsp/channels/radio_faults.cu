// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/channels/radio_faults.h"

#include "dsp/pointwise/transform.cuh"
#include "dsp/sources/random.cuh"

namespace gr::cuda::dsp {
namespace {

struct write_faulty_sample {
    radio_faults faults;
    const float2* in;
    const float* jitter;
    float2* out;

    __host__ __device__ void operator()(unsigned index) const
    {
        const float2 tuner = phasor(faults.tuning.at(index));
        const float2 shake =
            phasor_of_half_turns(read_only(jitter + index) * 0.318309886F);
        float2 z = times(times(read_only(in + index), conjugate(tuner)), shake);
        z = add_product(z, times(z, power_of(z)), faults.third_order);
        z = add_product(z, times(z, 2 * z.x), faults.second_order); // z * (z + conj(z))
        z = add_product(float2{ 0, z.y }, faults.real_axis, z.x);
        out[index] = times(plus(z, faults.offset), tuner);
    }
};

struct offset_noisy_sample {
    using input = float2;
    using output = float2;
    offset_and_noise given;

    __host__ __device__ float2 operator()(float2 z, position at) const
    {
        if (given.ramp.first != 0 || given.ramp.step != 0) {
            z = times(z, phasor(given.ramp.at(at.in_call)));
        }
        if (given.deviation == 0) {
            return z;
        }
        const uint64_t number = given.first + at.in_call;
        const uint4 bits = random_bits(given.seed, number / 2);
        const bool is_even = number % 2 == 0;
        return plus(z,
                    gaussian_pair(given.deviation,
                                  is_even ? bits.x : bits.z,
                                  is_even ? bits.y : bits.w));
    }
};

} // namespace

void radio_faults::apply(const float2* in,
                         const float* jitter,
                         float2* out,
                         unsigned count,
                         cudaStream_t stream) const
{
    for_each_index<4>(write_faulty_sample{ *this, in, jitter, out }, count, stream);
}

void offset_and_noise::apply(const float2* in,
                             float2* out,
                             unsigned count,
                             cudaStream_t stream) const
{
    transform(offset_noisy_sample{ *this }, in, out, count, stream);
}

} // namespace gr::cuda::dsp
