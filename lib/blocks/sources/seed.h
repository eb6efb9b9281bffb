// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cstdint>
#include <random>

namespace gr::cuda {

//! As in the stock blocks, a seed of 0 asks for a new stream each time.
inline uint64_t seed_or_random(uint64_t seed)
{
    if (seed != 0) {
        return seed;
    }
    std::random_device entropy;
    return std::uniform_int_distribution<uint64_t>()(entropy);
}

} // namespace gr::cuda
