// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/numbers.h"
#include "dsp/common/phase.h"
#include "dsp/common/quick_math.h"
#include "dsp/pointwise/pointwise.h"

namespace gr::cuda::dsp {

enum class operation { add, subtract, multiply, divide, maximum };

template <operation Operation, class T>
__host__ __device__ T operate(T a, T b)
{
    if constexpr (Operation == operation::add) {
        return plus(a, b);
    } else if constexpr (Operation == operation::subtract) {
        return minus(a, b);
    } else if constexpr (Operation == operation::multiply) {
        return times(a, b);
    } else if constexpr (Operation == operation::divide) {
        return over(a, b);
    } else {
        return b > a ? b : a;
    }
}

template <operation Operation, class T>
struct across_inputs {
    using input = T;
    using output = T;

    __host__ __device__ T operator()(T x) const { return x; }
    __host__ __device__ static T fold(T a, T b) { return operate<Operation>(a, b); }
};

template <operation Operation, class T>
struct with_constant {
    using input = T;
    using output = T;
    T k;

    __host__ __device__ T operator()(T x) const { return operate<Operation>(x, k); }
};

using multiply_by_complex = with_constant<operation::multiply, float2>;

template <operation Operation, class T>
struct with_vector {
    using input = T;
    using output = T;
    const T* k;
    divider length;

    __host__ __device__ T operator()(T x, position at) const
    {
        return operate<Operation>(x, k[length.divide(at.in_call).remainder]);
    }
};

template <class T>
struct absolute {
    using input = T;
    using output = T;

    __host__ __device__ T operator()(T x) const { return x < 0 ? minus(T{}, x) : x; }
};

template <class T>
struct gate {
    using input = T;
    using output = T;
    bool is_shut;

    __host__ __device__ T operator()(T x) const { return is_shut ? T{} : x; }
};

struct conjugation {
    using input = float2;
    using output = float2;

    __host__ __device__ output operator()(input z) const { return conjugate(z); }
};

struct conjugate_product {
    using input = float2;
    using output = float2;

    __host__ __device__ output operator()(input z) const { return z; }
    __host__ __device__ static output fold(output a, input b)
    {
        return times(a, conjugate(b));
    }
};

struct scaled_log10 {
    using input = float;
    using output = float;
    float n;
    float k;

    __host__ __device__ output operator()(input x) const
    {
        return n * floored_log10(x) + k;
    }
};

struct whole_power {
    using input = float2;
    using output = float2;
    unsigned exponent; //!< at least 1

    __host__ __device__ output operator()(input z) const
    {
        return raised_to(z, exponent);
    }
};

struct rotation {
    using input = float2;
    using output = float2;
    phase_ramp ramp;

    __host__ __device__ output operator()(input z, position at) const
    {
        // Whole quarter turns are exact, and the rest is small enough for quick_phasor().
        constexpr uint32_t eighth = 1U << 29;
        const auto turn = static_cast<uint32_t>(
            (ramp.at(static_cast<int64_t>(at.in_stream)) + 0x80000000U) >> 32);
        const uint32_t quarters = (turn + eighth) >> 30;
        const float2 rest =
            quick_phasor(static_cast<float>(static_cast<int32_t>(turn << 2)) *
                         (0x1p-31F * 0.785398163F));
        const float2 half = (quarters & 1) != 0 ? float2{ -rest.y, rest.x } : rest;
        return times(z, (quarters & 2) != 0 ? float2{ -half.x, -half.y } : half);
    }
};

//! The angle by which each sample leads its counterpart in \p before.
struct phase_step {
    using input = float2;
    using output = float;
    float gain;
    const float2* before;

    __host__ __device__ output operator()(input z, position at) const
    {
        return gain * angle_of(times(z, conjugate(before[at.in_call])));
    }
};

#ifdef __NVCC__ // the kernels that arithmetic.cu builds
template struct pointwise<across_inputs<operation::add, int16_t>>;
template struct pointwise<across_inputs<operation::add, int32_t>>;
template struct pointwise<across_inputs<operation::add, float>>;
template struct pointwise<across_inputs<operation::add, float2>>;
template struct pointwise<across_inputs<operation::subtract, int16_t>>;
template struct pointwise<across_inputs<operation::subtract, int32_t>>;
template struct pointwise<across_inputs<operation::subtract, float>>;
template struct pointwise<across_inputs<operation::subtract, float2>>;
template struct pointwise<across_inputs<operation::multiply, int16_t>>;
template struct pointwise<across_inputs<operation::multiply, int32_t>>;
template struct pointwise<across_inputs<operation::multiply, float>>;
template struct pointwise<across_inputs<operation::multiply, float2>>;
template struct pointwise<across_inputs<operation::divide, int16_t>>;
template struct pointwise<across_inputs<operation::divide, int32_t>>;
template struct pointwise<across_inputs<operation::divide, float>>;
template struct pointwise<across_inputs<operation::divide, float2>>;
template struct pointwise<across_inputs<operation::maximum, int16_t>>;
template struct pointwise<across_inputs<operation::maximum, int32_t>>;
template struct pointwise<across_inputs<operation::maximum, float>>;
template struct pointwise<with_constant<operation::add, uint8_t>>;
template struct pointwise<with_constant<operation::add, int16_t>>;
template struct pointwise<with_constant<operation::add, int32_t>>;
template struct pointwise<with_constant<operation::add, float>>;
template struct pointwise<with_constant<operation::add, float2>>;
template struct pointwise<with_constant<operation::multiply, int16_t>>;
template struct pointwise<with_constant<operation::multiply, int32_t>>;
template struct pointwise<with_constant<operation::multiply, float>>;
template struct pointwise<with_constant<operation::multiply, float2>>;
template struct pointwise<with_vector<operation::add, uint8_t>>;
template struct pointwise<with_vector<operation::add, int16_t>>;
template struct pointwise<with_vector<operation::add, int32_t>>;
template struct pointwise<with_vector<operation::add, float>>;
template struct pointwise<with_vector<operation::add, float2>>;
template struct pointwise<with_vector<operation::multiply, int16_t>>;
template struct pointwise<with_vector<operation::multiply, int32_t>>;
template struct pointwise<with_vector<operation::multiply, float>>;
template struct pointwise<with_vector<operation::multiply, float2>>;
template struct pointwise<absolute<int16_t>>;
template struct pointwise<absolute<int32_t>>;
template struct pointwise<absolute<float>>;
template struct pointwise<gate<int16_t>>;
template struct pointwise<gate<int32_t>>;
template struct pointwise<gate<float>>;
template struct pointwise<gate<float2>>;
template struct pointwise<conjugation>;
template struct pointwise<conjugate_product>;
template struct pointwise<scaled_log10>;
template struct pointwise<whole_power>;
template struct pointwise<rotation>;
template struct pointwise<phase_step>;
#endif

} // namespace gr::cuda::dsp
