// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cstdint>
#include <vector>

namespace gr::cuda {

//! A display's frame: rows from the top, four bytes a pixel.
struct image {
    int width = 0;
    int height = 0;
    std::vector<uint8_t> rgba;
};

} // namespace gr::cuda
