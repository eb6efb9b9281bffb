// SPDX-License-Identifier: GPL-3.0-or-later
// What the headers that NVRTC compiles need of the standard library, which it lacks.

using int8_t = signed char;
using int16_t = short;
using int32_t = int;
using int64_t = long;
using uint8_t = unsigned char;
using uint16_t = unsigned short;
using uint32_t = unsigned;
using uint64_t = unsigned long;

#define INFINITY __int_as_float(0x7f800000)
#define UINT_MAX 0xffffffffU

namespace std {

template <class T, T Value>
struct integral_constant {
    static constexpr T value = Value;
    constexpr operator T() const { return Value; }
};
using true_type = integral_constant<bool, true>;
using false_type = integral_constant<bool, false>;

template <class...>
using void_t = void;

template <class T>
T&& declval();

template <bool Condition, class Yes, class No>
struct conditional {
    using type = Yes;
};
template <class Yes, class No>
struct conditional<false, Yes, No> {
    using type = No;
};
template <bool Condition, class Yes, class No>
using conditional_t = typename conditional<Condition, Yes, No>::type;

template <class A, class B>
constexpr bool is_same_v = false;
template <class T>
constexpr bool is_same_v<T, T> = true;

template <class T>
constexpr bool is_class_v = __is_class(T);
template <class T>
constexpr bool is_floating_point_v = is_same_v<T, float> || is_same_v<T, double>;
template <class T>
constexpr bool is_integral_v = !is_class_v<T> && !is_floating_point_v<T>;
template <class T>
constexpr bool is_unsigned_v = T(-1) > 0;

//! Of an integer.
template <class T>
struct numeric_limits {
    static constexpr T max()
    {
        return T(~0ULL >> (64 - 8 * sizeof(T) + !is_unsigned_v<T>));
    }
    static constexpr T min() { return T(~max()); }
};

} // namespace std
