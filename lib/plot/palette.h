// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plot/overlay.h"
#include "plot/picture.h"

namespace gr::cuda::plot {

constexpr colour background = from_hex(background_rgb);
constexpr colour grid = from_hex(0x39445a);
constexpr colour bright = from_hex(0xf2f5fa);
constexpr colour dim = from_hex(0x8d99ae);

constexpr colour faded(colour solid, float opacity)
{
    solid[3] = opacity;
    return solid;
}

} // namespace gr::cuda::plot
