// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"

#include <gnuradio/types.h>

#include <algorithm>
#include <string>

// Between GNU Radio's types and the kernels'.
namespace gr::cuda {

template <class T>
using on_device_t = std::conditional_t<std::is_same_v<T, gr_complex>, float2, T>;

template <class T>
on_device_t<T> to_device(T value)
{
    if constexpr (std::is_same_v<T, gr_complex>) {
        return { value.real(), value.imag() };
    } else {
        return value;
    }
}

template <class T>
std::vector<on_device_t<T>> to_device(const std::vector<T>& values)
{
    std::vector<on_device_t<T>> converted(values.size());
    std::transform(values.begin(), values.end(), converted.begin(), [](T value) {
        return to_device(value);
    });
    return converted;
}

template <class T>
auto from_device(T value)
{
    if constexpr (std::is_same_v<T, float2>) {
        return gr_complex(value.x, value.y);
    } else {
        return value;
    }
}

template <class Void>
dsp::port_list<Void> list_of(const std::vector<Void*>& ports)
{
    return { ports.data(), ports.size() };
}

template <class T>
constexpr char type_letter = std::is_same_v<T, gr_complex>    ? 'c'
                             : std::is_same_v<T, float>       ? 'f'
                             : std::is_same_v<T, gr_complexd> ? 'z'
                             : std::is_same_v<T, double>      ? 'd'
                             : sizeof(T) == 4                 ? 'i'
                             : sizeof(T) == 2                 ? 's'
                                                              : 'b';

//! typed_name<float, float>("add_") is "add_ff".
template <class... Types>
std::string typed_name(const std::string& stem)
{
    return stem + std::string{ type_letter<Types>... };
}

} // namespace gr::cuda
