// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cuda_runtime_api.h>

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

// Arithmetic on sample values, for both backends. Integers wrap.
namespace gr::cuda::dsp {

//! The type in which sums and products of the integer \p T wrap.
template <class T>
using wrapping = std::conditional_t<(sizeof(T) > sizeof(uint32_t)), uint64_t, uint32_t>;

template <class T>
__host__ __device__ T plus(T a, T b)
{
    if constexpr (std::is_integral_v<T>) {
        return static_cast<T>(static_cast<wrapping<T>>(a) + static_cast<wrapping<T>>(b));
    } else if constexpr (std::is_floating_point_v<T>) {
        return a + b;
    } else {
        return { a.x + b.x, a.y + b.y };
    }
}

template <class T>
__host__ __device__ T minus(T a, T b)
{
    if constexpr (std::is_integral_v<T>) {
        return static_cast<T>(static_cast<wrapping<T>>(a) - static_cast<wrapping<T>>(b));
    } else if constexpr (std::is_floating_point_v<T>) {
        return a - b;
    } else {
        return { a.x - b.x, a.y - b.y };
    }
}

// Where a sum has two products, a GPU's compiler merges it with either, as the code
// around it suggests. These leave no choice, so that a fused kernel rounds as the blocks'
// own do.

//! \p a * \p b, which no sum takes in.
__host__ __device__ inline float rounded_product(float a, float b)
{
#ifdef __CUDA_ARCH__
    return __fmul_rn(a, b);
#else
    return a * b;
#endif
}

//! \p a + \p b, which takes in no product.
template <class T>
__host__ __device__ T rounded_sum(T a, T b)
{
#ifdef __CUDA_ARCH__
    if constexpr (std::is_same_v<T, float>) {
        return __fadd_rn(a, b);
    } else if constexpr (std::is_class_v<T>) {
        return { __fadd_rn(a.x, b.x), __fadd_rn(a.y, b.y) };
    } else
#endif
    {
        return plus(a, b);
    }
}

//! \p a * \p b + \p c * \p d
__host__ __device__ inline float two_products(float a, float b, float c, float d)
{
#ifdef __CUDA_ARCH__
    return fmaf(a, b, __fmul_rn(c, d));
#else
    return a * b + c * d;
#endif
}

//! \p b is of \p a's type, or real.
template <class T, class Factor>
__host__ __device__ T times(T a, Factor b)
{
    if constexpr (std::is_integral_v<T>) {
        return static_cast<T>(static_cast<wrapping<T>>(a) * static_cast<wrapping<T>>(b));
    } else if constexpr (std::is_floating_point_v<T>) {
        return a * b;
    } else if constexpr (std::is_floating_point_v<Factor>) {
        return { a.x * b, a.y * b };
    } else {
        return { two_products(a.x, b.x, -a.y, b.y), two_products(a.x, b.y, a.y, b.x) };
    }
}

//! sum + a * b, in the order that fuses every product.
template <class T, class Factor>
__host__ __device__ T add_product(T sum, T a, Factor b)
{
    if constexpr (std::is_class_v<Factor>) {
        return { sum.x + a.x * b.x - a.y * b.y, sum.y + a.x * b.y + a.y * b.x };
    } else {
        return plus(sum, times(a, b));
    }
}

__host__ __device__ inline float2 conjugate(float2 z) { return { z.x, -z.y }; }
__host__ __device__ inline float power_of(float2 z)
{
    return two_products(z.x, z.x, z.y, z.y);
}

//! In (-π, π], and 0 for 0: adding 0 takes the sign off a negative zero.
__host__ __device__ inline float angle_of(float2 z)
{
    return atan2f(z.y + 0.0F, z.x + 0.0F);
}

__host__ __device__ inline float2 from_polar_parts(float radius, float angle)
{
    float2 unit;
    sincosf(angle, &unit.y, &unit.x);
    return times(unit, radius);
}

//! \p exponent is at least 1.
template <class T>
__host__ __device__ T raised_to(T base, unsigned exponent)
{
    for (; exponent % 2 == 0; exponent /= 2) {
        base = times(base, base);
    }
    T power = base;
    while ((exponent /= 2) != 0) {
        base = times(base, base);
        power = exponent % 2 == 1 ? times(power, base) : power;
    }
    return power;
}

//! An integer divided by 0 gives 0.
template <class T>
__host__ __device__ T over(T a, T b)
{
    if constexpr (std::is_integral_v<T>) {
        return b == 0 ? T{} : b == -1 ? minus(T{}, a) : static_cast<T>(a / b);
    } else if constexpr (std::is_floating_point_v<T>) {
        return a / b;
    } else {
        const float2 product = times(a, conjugate(b));
        return { product.x / power_of(b), product.y / power_of(b) };
    }
}

/*!
 * \p x / \p divisor, for a divisor that many values share. On a GPU it takes a third of
 * a division's instructions, and rounds alike but at the ends of a float's range.
 */
__host__ __device__ inline float over_constant(float x, float divisor)
{
#ifdef __CUDA_ARCH__
    const float reciprocal = 1 / divisor;
    const float rough = rounded_product(x, reciprocal);
    const float mended = fmaf(fmaf(-rough, divisor, x), reciprocal, rough);
    return mended == mended ? mended : rough; // as for a divisor of 0 or infinity
#else
    return x / divisor;
#endif
}

//! log10, with a finite floor for 0 and below.
__host__ __device__ inline float floored_log10(float x)
{
    constexpr float least_normal = 0x1p-126F;
    return log10f(x < least_normal ? least_normal : x);
}

template <class Integer>
constexpr Integer least_of = std::numeric_limits<Integer>::min();
template <class Integer>
constexpr Integer most_of = std::numeric_limits<Integer>::max();

//! The nearest integer, with ties to even, within the type's range. NaN gives 0.
template <class Integer>
__host__ __device__ Integer saturated(float x)
{
    constexpr Integer least = least_of<Integer>;
    constexpr Integer most = most_of<Integer>;
#ifdef __CUDA_ARCH__
    return static_cast<Integer>(min(max(__float2int_rn(x), int{ least }), int{ most }));
#else
    return std::isnan(x)                    ? Integer{}
           : x <= static_cast<float>(least) ? least
           : x >= static_cast<float>(most)  ? most
                                            : static_cast<Integer>(rintf(x));
#endif
}

//! Rounds towards 0, as a cast does, and saturates.
template <class T>
__host__ __device__ T truncated(float x)
{
    if constexpr (std::is_integral_v<T>) {
        return saturated<T>(truncf(x));
    } else {
        return x;
    }
}

} // namespace gr::cuda::dsp
