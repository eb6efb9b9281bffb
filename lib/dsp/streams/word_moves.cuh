// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/launch.cuh"

// What the kernels that move items of any size share.
namespace gr::cuda::dsp {

constexpr unsigned words_per_thread = 4;
constexpr size_t ports_per_launch = 32;

inline uintptr_t bits_of(const void* address)
{
    return reinterpret_cast<uintptr_t>(address);
}

//! Calls \p act with the widest word that divides all that is or-ed into \p alignment.
template <class Act>
void with_widest_word(uintptr_t alignment, const Act& act)
{
    if (alignment % 16 == 0) {
        act(uint4{});
    } else if (alignment % 8 == 0) {
        act(uint2{});
    } else if (alignment % 4 == 0) {
        act(uint32_t{});
    } else if (alignment % 2 == 0) {
        act(uint16_t{});
    } else {
        act(uint8_t{});
    }
}

} // namespace gr::cuda::dsp
