// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/numbers.h"
#include "dsp/pointwise/pointwise.h"

namespace gr::cuda::dsp {

template <class Integer>
struct integer_to_float {
    using input = Integer;
    using output = float;
    float scale = 1;

    __host__ __device__ output operator()(input x) const
    {
        return over_constant(static_cast<float>(x), scale);
    }
};

template <class Integer>
struct float_to_integer {
    using input = float;
    using output = Integer;
    float scale = 1;
    float bias = 0;

    __host__ __device__ output operator()(input x) const
    {
        return saturated<Integer>(x * scale + bias);
    }
};

//! Not short2, which is aligned to its size: a reader may join a stream at an odd item.
template <class Part>
struct iq_pair {
    Part x, y;
};

//! Unsigned pairs are centred on 127.5.
template <class Part>
struct pair_to_complex {
    using input = iq_pair<Part>;
    using output = float2;
    float scale = 1;
    bool swap = false;

    __host__ __device__ output operator()(input iq) const
    {
        constexpr float centre = std::is_unsigned_v<Part> ? 127.5F : 0.0F;
        const float i = over_constant(static_cast<float>(iq.x) - centre, scale);
        const float q = over_constant(static_cast<float>(iq.y) - centre, scale);
        return swap ? float2{ q, i } : float2{ i, q };
    }
};

template <class Part>
struct complex_to_pair {
    using input = float2;
    using output = iq_pair<Part>;
    float scale = 1;

    __host__ __device__ output operator()(input z) const
    {
        return { saturated<Part>(z.x * scale), saturated<Part>(z.y * scale) };
    }
};

template <class Pair>
struct swapped {
    using input = Pair;
    using output = Pair;

    __host__ __device__ output operator()(input iq) const { return { iq.y, iq.x }; }
};

struct byte_to_high_byte {
    using input = int8_t;
    using output = int16_t;

    __host__ __device__ output operator()(input x) const
    {
        return static_cast<output>(x * 256);
    }
};

struct high_byte {
    using input = int16_t;
    using output = int8_t;

    __host__ __device__ output operator()(input x) const
    {
        return static_cast<output>(x >> 8);
    }
};

struct from_parts {
    using input = float;
    using output = float2;

    __host__ __device__ output operator()(input real) const { return { real, 0 }; }
    __host__ __device__ static output fold(output z, input imag) { return { z.x, imag }; }
};

struct from_polar {
    using input = float;
    using output = float2;

    __host__ __device__ output operator()(input radius) const { return { radius, 0 }; }
    __host__ __device__ static output fold(output z, input phase)
    {
        return from_polar_parts(z.x, phase);
    }
};

struct of_complex {
    using input = float2;
    using output = float;
};

struct parts : of_complex {
    __host__ __device__ output operator()(input z) const { return z.x; }
    __host__ __device__ static output second(input z) { return z.y; }
};

struct imaginary_part : of_complex {
    __host__ __device__ output operator()(input z) const { return z.y; }
};

struct polar : of_complex {
    __host__ __device__ output operator()(input z) const { return sqrtf(power_of(z)); }
    __host__ __device__ static output second(input z) { return angle_of(z); }
};

struct magnitude_squared : of_complex {
    __host__ __device__ output operator()(input z) const { return power_of(z); }
};

struct argument : of_complex {
    __host__ __device__ output operator()(input z) const { return angle_of(z); }
};

struct quantization {
    using input = float;
    using output = float;
    float steps_in_one;
    float step;

    __host__ __device__ float operator()(float x) const
    {
        return static_cast<float>(saturated<int16_t>(x * steps_in_one)) * step;
    }
};

struct sign_decision {
    using input = float;
    using output = uint8_t;

    __host__ __device__ output operator()(input x) const { return x >= 0 ? 1 : 0; }
};

#ifdef __NVCC__ // the kernels that conversion.cu builds
template struct pointwise<integer_to_float<int8_t>>;
template struct pointwise<integer_to_float<uint8_t>>;
template struct pointwise<integer_to_float<int16_t>>;
template struct pointwise<integer_to_float<int32_t>>;
template struct pointwise<float_to_integer<int8_t>>;
template struct pointwise<float_to_integer<uint8_t>>;
template struct pointwise<float_to_integer<int16_t>>;
template struct pointwise<float_to_integer<int32_t>>;
template struct pointwise<pair_to_complex<int8_t>>;
template struct pointwise<pair_to_complex<uint8_t>>;
template struct pointwise<pair_to_complex<int16_t>>;
template struct pointwise<complex_to_pair<int8_t>>;
template struct pointwise<complex_to_pair<int16_t>>;
template struct pointwise<swapped<iq_pair<int8_t>>>;
template struct pointwise<swapped<iq_pair<int16_t>>>;
template struct pointwise<swapped<float2>>;
template struct pointwise<byte_to_high_byte>;
template struct pointwise<high_byte>;
template struct pointwise<from_parts>;
template struct pointwise<from_polar>;
template struct pointwise<parts>;
template struct pointwise<imaginary_part>;
template struct pointwise<polar>;
template struct pointwise<magnitude_squared>;
template struct pointwise<argument>;
template struct pointwise<quantization>;
template struct pointwise<sign_decision>;
#endif

} // namespace gr::cuda::dsp
