// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cuda_runtime_api.h>

#include <cmath>
#include <cstdint>

// For the kernels that paint a scene's data, on which Vulkan then draws the text and
// axes.
namespace gr::cuda::plot {

constexpr uint32_t background_rgb = 0x10141c;
constexpr uint32_t panel_rgb = 0x05070b;

struct rectangle {
    int left;
    int top;
    int width;
    int height;

    __host__ __device__ int right() const { return left + width; }
    __host__ __device__ int bottom() const { return top + height; }
    __host__ __device__ bool holds(int x, int y) const
    {
        return x >= left && x < right() && y >= top && y < bottom();
    }
};

//! Along one axis, on which the whole runs from 0 to 1.
struct part_in_view {
    double from = 0;
    double to = 1;

    double size() const { return to - from; }
    double at(double share) const { return from + size() * share; }
};

//! RGBA rows from the top, in device memory.
struct picture {
    uint32_t* pixels;
    int width;
    int height;
};

__host__ __device__ inline uint32_t as_pixel(uint32_t rgb)
{
    return 0xFF000000U | (rgb & 0xFF) << 16 | (rgb & 0xFF00) | rgb >> 16;
}

__host__ __device__ inline float within_unit(float x) { return fminf(fmaxf(x, 0), 1); }

__host__ __device__ inline uint32_t blend(uint32_t from, uint32_t to, float share)
{
    const auto part = static_cast<uint32_t>(within_unit(share) * 256);
    const auto mixed = [&](uint32_t mask) {
        return ((from & mask) * (256 - part) + (to & mask) * part) >> 8 & mask;
    };
    return mixed(0xFF00FF) | mixed(0x00FF00);
}

//! Inferno, by Nathaniel Smith and Stéfan van der Walt (CC0): it brightens evenly from 0
//! to 1.
__host__ __device__ inline uint32_t heat(float share)
{
    constexpr uint32_t stops[]{ 0x000004, 0x1f0c48, 0x550f6d, 0x88226a, 0xba3655,
                                0xe35933, 0xf98e09, 0xf9cb35, 0xfcffa4, 0xfcffa4 };
    const float place = within_unit(share) * 8;
    const auto stop = static_cast<int>(place);
    return blend(stops[stop], stops[stop + 1], place - static_cast<float>(stop));
}

} // namespace gr::cuda::plot
