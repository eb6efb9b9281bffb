// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/numbers.h"

/*
 * Nearly a double's precision from float instructions. GeForce and Jetson GPUs run fp64,
 * and conversions to and from 64 bits, at 1/64 of the rate, so work that is done for each
 * sample must use none.
 */
namespace gr::cuda::dsp {

//! high + low, to about 47 bits in a float's range. high is the float nearest to it.
struct alignas(8) compensated {
    float high;
    float low; //!< meaningless unless high is finite
};

//! For the host, which has fp64 to spare.
inline compensated compensated_of(double value)
{
    const auto high = static_cast<float>(value);
    return { high, static_cast<float>(value - high) };
}

//! What \p sum, the float nearest to \p a + \p b, lacks of it (Knuth).
__host__ __device__ inline float rounding_error(float a, float b, float sum)
{
    const float share_of_b = sum - a;
    return (a - (sum - share_of_b)) + (b - share_of_b);
}

//! \p sum + \p lost, which is of the order of its terms' rounding errors.
__host__ __device__ inline compensated rounded_parts(float sum, float lost)
{
    // What an infinity has lost is NaN, which must not replace it.
    const float high = sum + (fabsf(sum) < INFINITY ? lost : 0);
    return { high, lost - (high - sum) };
}

//! \p a + \p b + \p small, where \p small is of the order of their rounding errors.
__host__ __device__ inline compensated sum_of_parts(float a, float b, float small)
{
    const float sum = a + b;
    return rounded_parts(sum, rounding_error(a, b, sum) + small);
}

__host__ __device__ inline compensated plus(compensated a, compensated b)
{
    return sum_of_parts(a.high, b.high, a.low + b.low);
}

__host__ __device__ inline compensated minus(compensated a, compensated b)
{
    return plus(a, { -b.high, -b.low });
}

//! a * b + c, with no rounding of the product.
__host__ __device__ inline float fused(float a, float b, float c)
{
#ifdef __CUDA_ARCH__
    return fmaf(a, b, c);
#else
    return static_cast<float>(double{ a } * b + c); // fmaf() may be a call into libm
#endif
}

//! a * b, for use as a term: its high part may be a step from the nearest float.
__host__ __device__ inline compensated product_term(compensated a, float b)
{
    // The compiler would fuse a plain product into the sum that follows, and the error of
    // its rounding would count twice.
    const float product = fused(a.high, b, 0);
    return { product, fused(a.low, b, fused(a.high, b, -product)) };
}

__host__ __device__ inline compensated product_term(compensated a, compensated b)
{
    const compensated term = product_term(a, b.high);
    return { term.high, fused(a.high, b.low, term.low) };
}

//! sum + a * b
__host__ __device__ inline compensated
add_product(compensated sum, compensated a, compensated b)
{
    return plus(sum, product_term(a, b));
}

//! Of a few terms. It is quicker than plus(), as it rounds only at the end.
class compensated_sum
{
public:
    __host__ __device__ explicit compensated_sum(compensated first) : d_parts(first) {}

    __host__ __device__ void add(float term)
    {
        const float sum = d_parts.high + term;
        d_parts = { sum, d_parts.low + rounding_error(d_parts.high, term, sum) };
    }

    __host__ __device__ void add(compensated term)
    {
        d_parts.low += term.low;
        add(term.high);
    }

    //! Their sum is the total, but the high part may be some steps from it.
    __host__ __device__ compensated parts() const { return d_parts; }
    __host__ __device__ compensated total() const
    {
        return rounded_parts(d_parts.high, d_parts.low);
    }

private:
    compensated d_parts;
};

__host__ __device__ inline compensated times(compensated a, compensated b)
{
    return add_product({}, a, b);
}

//! Rounded towards 0.
__host__ __device__ inline compensated whole_part(compensated value)
{
    const float whole = truncf(value.high);
    if (whole != value.high) {
        return { whole, 0 };
    }
    return sum_of_parts(whole, whole > 0 ? floorf(value.low) : ceilf(value.low), 0);
}

//! Rounds towards 0, as a cast does, and saturates.
template <class Integer>
__host__ __device__ Integer truncated_to(compensated value)
{
    const compensated whole = whole_part(value);
    if (!(fabsf(whole.high) < 0x1p32F)) {
        return saturated<Integer>(whole.high);
    }
    const int64_t size = static_cast<uint32_t>(fabsf(whole.high));
    const int64_t exact = (whole.high < 0 ? -size : size) + static_cast<int>(whole.low);
    constexpr int64_t most = most_of<Integer>;
    constexpr int64_t least = -most - 1;
    return static_cast<Integer>(exact < least ? least : exact > most ? most : exact);
}

struct compensated_complex {
    compensated x;
    compensated y;
};

//! The type in which many values of type \p T are summed. Integers wrap, so they lose no
//! bit that \p T would keep.
template <class T>
using wide =
    std::conditional_t<std::is_class_v<T>,
                       compensated_complex,
                       std::conditional_t<std::is_integral_v<T>, int32_t, compensated>>;

__host__ __device__ inline compensated_complex plus(compensated_complex a,
                                                    compensated_complex b)
{
    return { plus(a.x, b.x), plus(a.y, b.y) };
}

__host__ __device__ inline compensated_complex minus(compensated_complex a,
                                                     compensated_complex b)
{
    return { minus(a.x, b.x), minus(a.y, b.y) };
}

template <class T>
__host__ __device__ wide<T> widened(T value)
{
    if constexpr (std::is_class_v<T>) {
        return { { value.x, 0 }, { value.y, 0 } };
    } else if constexpr (std::is_integral_v<T>) {
        return value;
    } else {
        return { value, 0 };
    }
}

template <class T>
__host__ __device__ T narrowed(wide<T> value)
{
    if constexpr (std::is_class_v<T>) {
        return { value.x.high, value.y.high };
    } else if constexpr (std::is_integral_v<T>) {
        return static_cast<T>(value);
    } else {
        return value.high;
    }
}

} // namespace gr::cuda::dsp
