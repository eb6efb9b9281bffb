// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/carried_scan.h"
#include "dsp/common/compensated.h"
#include "dsp/common/phase.h"
#include "dsp/pointwise/pointwise.h"

namespace gr::cuda::dsp {

//! Turns samples into angles.
class angle_scale
{
public:
    //! It gives 0 unless \p radians, for a sample of 1, is finite in a float.
    explicit angle_scale(long double radians)
    {
        const long double turns = std::isfinite(static_cast<float>(radians))
                                      ? radians / 6.283185307179586476925286766559L
                                      : 0;
        d_turns = compensated_of(static_cast<double>(turns));
        d_mantissa = std::llround(std::frexp(turns, &d_exponent) * 0x1p62L);
    }

    //! To 62 bits, for what is summed. \p x is finite.
    __host__ __device__ angle exactly(float x) const
    {
        int exponent = 0;
        const auto whole = static_cast<int32_t>(frexpf(x, &exponent) * 0x1p24F);
        const __int128 product = static_cast<__int128>(whole) * d_mantissa;
        const int shift = (exponent - 24) + (d_exponent - 62) + 64;
        if (shift >= 0) {
            return shift < 64 ? static_cast<angle>(product) << shift : 0;
        }
        return shift < -100 ? 0
                            : static_cast<angle>(((product >> (-shift - 1)) + 1) >> 1);
    }

    //! Without the whole turns, to a float's precision.
    __host__ __device__ float in_half_turns(compensated x) const
    {
        const compensated turns = product_term(d_turns, x);
        return 2 * (turns.high - rintf(turns.high) + turns.low);
    }

private:
    compensated d_turns;
    int64_t d_mantissa;
    int d_exponent = 0;
};

struct phase_modulation {
    using input = float;
    using output = float2;
    angle_scale scale;
    unsigned watched; //!< the place in the call of the sample that goes to `kept` too
    float* kept;

    __host__ __device__ float2 operator()(float x, position at) const
    {
        if (at.in_call == watched) {
            *kept = x;
        }
        return phasor_of_half_turns(scale.in_half_turns({ x, 0 }));
    }
};

//! Whether a sample steps the phase of its own output, or only of those after it.
enum class phase_timing { at_once, after };

//! A tone on each of many channels, whose phase is the running sum of its input.
template <class Output>
class oscillator
{
public:
    oscillator(angle_scale scale,
               float amplitude,
               phase_timing timing,
               unsigned channels);

    void set_scale(angle_scale scale) { d_scale = scale; }
    void run(const void* in, void* out, unsigned items, cudaStream_t stream);

private:
    angle_scale d_scale;
    float d_amplitude;
    phase_timing d_timing;
    carried_scan<angle> d_scan;
};

} // namespace gr::cuda::dsp
