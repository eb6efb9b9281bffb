// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/launch.cuh"
#include "plot/picture.h"

namespace gr::cuda::plot {

template <class Painter>
struct painted_pixel {
    picture target;
    Painter painter;

    __host__ __device__ void operator()(int pixel) const
    {
        target.pixels[pixel] =
            as_pixel(painter.colour_at(pixel % target.width, pixel / target.width));
    }
};

//! Queues painter.colour_at(x, y), as 0xRRGGBB, for all of \p target.
template <class Painter>
void paint_each_pixel(const picture& target, const Painter& painter, cudaStream_t stream)
{
    dsp::for_each_index(
        painted_pixel<Painter>{ target, painter }, target.width * target.height, stream);
}

} // namespace gr::cuda::plot
