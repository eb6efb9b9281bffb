// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plot/picture.h"

namespace gr::cuda::plot {

//! Deals a row of cells to pixels. Every cell in view belongs to some pixel, however many
//! there are to a pixel, and every pixel has one at least.
class pixel_cells
{
public:
    struct range {
        unsigned first;
        unsigned end;
    };

    pixel_cells(const part_in_view& view, int pixels)
        : d_first(fixed(view.from)), d_per_pixel(fixed(view.size() / pixels))
    {
    }

    __host__ __device__ range of(int pixel, unsigned count) const
    {
        const auto edge = [&](int at) {
            const auto cell = static_cast<unsigned>(
                (d_first + d_per_pixel * at) * count >> fraction_bits);
            return cell < count ? cell : count;
        };
        const unsigned first = edge(pixel) < count ? edge(pixel) : count - 1;
        return { first, edge(pixel + 1) > first ? edge(pixel + 1) : first + 1 };
    }

    __host__ __device__ float peak(const float* cells, unsigned count, int pixel) const
    {
        const range own = of(pixel, count);
        float most = cells[own.first];
        for (unsigned cell = own.first + 1; cell < own.end; ++cell) {
            most = fmaxf(most, cells[cell]);
        }
        return most;
    }

private:
    // Shares of the whole in fixed point: a float is too coarse to zoom, and fp64 is
    // slow.
    static constexpr int fraction_bits = 42; // which leaves room for 2^21 cells

    // Rounds up, so that a pixel that begins with a cell does not get the one before.
    static uint64_t fixed(double share)
    {
        return static_cast<uint64_t>(std::ldexp(share, fraction_bits)) + 1;
    }

    uint64_t d_first;
    uint64_t d_per_pixel;
};

} // namespace gr::cuda::plot
