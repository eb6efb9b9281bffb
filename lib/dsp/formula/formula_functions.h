// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"
#include "dsp/common/numbers.h"

// What a formula may call, for NVRTC and for the CPU backend alike. Each is a struct, so
// that a table can name all its overloads.
namespace gr::cuda::dsp::fn {

using integer = int64_t;
using complex = float2;

// clang-format off
struct same { template <class T> static T of(T a) { return a; } };
struct as_real { static float of(integer a) { return static_cast<float>(a); } };
struct as_complex { static complex of(float a) { return { a, 0 }; } };
struct from_parts { static complex of(float x, float y) { return { x, y }; } };
struct real_part { static float of(complex a) { return a.x; } };
struct imaginary_part { static float of(complex a) { return a.y; } };

struct add { template <class T> static T of(T a, T b) { return rounded_sum(a, b); } };
struct multiply { template <class T> static T of(T a, T b) { return times(a, b); } };

struct is_zero { template <class T> static integer of(T a) { return a == 0; } };
struct either { template <class T> static integer of(T a, T b) { return a != 0 || b != 0; } };
struct both { template <class T> static integer of(T a, T b) { return a != 0 && b != 0; } };
struct less { template <class T> static integer of(T a, T b) { return a < b; } };
struct at_most { template <class T> static integer of(T a, T b) { return a <= b; } };
struct greater { template <class T> static integer of(T a, T b) { return a > b; } };
struct at_least { template <class T> static integer of(T a, T b) { return a >= b; } };
struct is_nan { static integer of(complex a) { return a.x != a.x || a.y != a.y; } };
struct min { template <class T> static T of(T a, T b) { return a < b || a != a ? a : b; } };
struct max { template <class T> static T of(T a, T b) { return a > b || a != a ? a : b; } };
struct clamp { template <class T> static T of(T a, T least, T most) { return min::of(max::of(a, least), most); } };

struct bit_not { static integer of(integer a) { return ~a; } };
struct bit_or { static integer of(integer a, integer b) { return a | b; } };
struct bit_xor { static integer of(integer a, integer b) { return a ^ b; } };
struct bit_and { static integer of(integer a, integer b) { return a & b; } };

struct arg { static float of(complex a) { return angle_of(a); } };
struct log2 { static float of(float a) { return log2f(a); } };
struct log10 { static float of(float a) { return log10f(a); } };
struct sin { static float of(float a) { return sinf(a); } };
struct cos { static float of(float a) { return cosf(a); } };
struct tan { static float of(float a) { return tanf(a); } };
struct asin { static float of(float a) { return asinf(a); } };
struct acos { static float of(float a) { return acosf(a); } };
struct atan { static float of(float a) { return atanf(a); } };
struct atan2 { static float of(float y, float x) { return atan2f(y, x); } };
struct sinh { static float of(float a) { return sinhf(a); } };
struct cosh { static float of(float a) { return coshf(a); } };
struct tanh { static float of(float a) { return tanhf(a); } };
struct hypot { static float of(float a, float b) { return hypotf(a, b); } };
struct floor { static float of(float a) { return floorf(a); } };
struct ceil { static float of(float a) { return ceilf(a); } };
struct round { static float of(float a) { return rintf(a); } };
struct polar { static complex of(float radius, float angle) { return from_polar_parts(radius, angle); } };
// clang-format on

struct equal {
    template <class T>
    static integer of(T a, T b)
    {
        return a == b;
    }
    static integer of(complex a, complex b) { return a.x == b.x && a.y == b.y; }
};

struct unequal {
    template <class T>
    static integer of(T a, T b)
    {
        return !equal::of(a, b);
    }
};

struct choose {
    template <class T>
    static T of(T is_false, T if_true, T if_false)
    {
        return equal::of(is_false, T{}) ? if_true : if_false;
    }
};

struct negate {
    static integer of(integer a) { return minus(integer{}, a); }
    static float of(float a) { return -a; }
    static complex of(complex a) { return { -a.x, -a.y }; }
};

struct subtract {
    template <class T>
    static T of(T a, T b)
    {
        return rounded_sum(a, negate::of(b));
    }
};

struct abs {
    static integer of(integer a) { return a < 0 ? negate::of(a) : a; }
    static float of(float a) { return fabsf(a); }
    static float of(complex a) { return hypotf(a.x, a.y); }
};

struct norm {
    static float of(float a) { return a * a; }
    static float of(complex a) { return power_of(a); }
};

struct conj {
    static float of(float a) { return a; }
    static complex of(complex a) { return conjugate(a); }
};

//! Towards 0. It saturates, and NaN gives 0.
struct truncate {
    static integer of(integer a) { return a; }
    static integer of(float a)
    {
        return fabsf(a) < 0x1p63F ? static_cast<integer>(a)
               : a > 0            ? most_of<integer>
               : a < 0            ? least_of<integer>
                                  : 0;
    }
};

struct shift_left {
    static integer of(integer a, integer b)
    {
        return b >= 0 && b < 64 ? static_cast<integer>(static_cast<uint64_t>(a) << b) : 0;
    }
};

struct shift_right {
    static integer of(integer a, integer b) { return a >> (b >= 0 && b < 64 ? b : 63); }
};

struct divide {
    static float of(float a, float b) { return over(a, b); }

    //! Scaled, since norm(b) overflows and vanishes long before b does.
    static complex of(complex a, complex b)
    {
        const float size = fmaxf(fabsf(b.x), fabsf(b.y));
        const complex scaled = size == 0 ? a : over(a, complex{ b.x / size, b.y / size });
        return { scaled.x / size, scaled.y / size };
    }
};

//! With the sign of the divisor.
struct modulo {
    static integer of(integer a, integer b)
    {
        return b == 0 || b == -1 ? 0 : signed_as(b, a % b);
    }
    static float of(float a, float b) { return signed_as(b, fmodf(a, b)); }

    template <class T>
    static T signed_as(T divisor, T remainder)
    {
        return remainder != 0 && (remainder < 0) != (divisor < 0) ? remainder + divisor
                                                                  : remainder;
    }
};

struct exp {
    static float of(float a) { return expf(a); }
    static complex of(complex a) { return polar::of(expf(a.x), a.y); }
};

struct log {
    static float of(float a) { return logf(a); }
    static complex of(complex a) { return { logf(abs::of(a)), atan2f(a.y, a.x) }; }
};

struct sqrt {
    static float of(float a) { return sqrtf(a); }
    static complex of(complex a)
    {
        const float major = sqrtf(0.5F * abs::of(a) + 0.5F * fabsf(a.x));
        const float minor = major == 0 ? 0 : fabsf(a.y) / (2 * major);
        return a.x >= 0 ? complex{ major, copysignf(minor, a.y) }
                        : complex{ minor, copysignf(major, a.y) };
    }
};

struct pow {
    static float of(float a, float b)
    {
        return is_small_whole(b) ? whole(a, b, 1.0F) : powf(a, b);
    }
    static complex of(complex a, complex b)
    {
        if (b.y == 0 && is_small_whole(b.x)) {
            return whole(a, b.x, complex{ 1, 0 });
        }
        return a.x == 0 && a.y == 0 && b.x > 0 ? complex{}
                                               : exp::of(times(b, log::of(a)));
    }

    static bool is_small_whole(float exponent)
    {
        return exponent == rintf(exponent) && fabsf(exponent) <= 8;
    }

    template <class T>
    static T whole(T base, float exponent, T one)
    {
        return exponent == 0 ? one
                             : raised_to(exponent < 0 ? divide::of(one, base) : base,
                                         static_cast<unsigned>(fabsf(exponent)));
    }
};

//! Turns a result into an output's value: to an integer, the nearest in its range.
template <class Out>
struct output {
    template <class T>
    static Out of(T value)
    {
        if constexpr (std::is_same_v<T, Out>) {
            return value;
        } else if constexpr (std::is_class_v<Out>) {
            return { static_cast<float>(value), 0 };
        } else if constexpr (std::is_floating_point_v<Out>) {
            return static_cast<float>(value);
        } else if constexpr (std::is_floating_point_v<T>) {
            return saturated<Out>(value);
        } else {
            return static_cast<Out>(
                clamp::of<integer>(value, least_of<Out>, most_of<Out>));
        }
    }
};

} // namespace gr::cuda::dsp::fn
