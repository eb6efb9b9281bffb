// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"

#include <iostream>
#include <sstream>
#include <vector>

// How the blocks with a bank of filters report their taps.
namespace gr::cuda {

//! Filter i gets taps i, i + \p count..., and zeros to make all as long.
template <class Tap>
std::vector<std::vector<Tap>> dealt_into_filters(const std::vector<Tap>& taps,
                                                 size_t count)
{
    std::vector<std::vector<Tap>> filters(
        count, std::vector<Tap>(dsp::divide_up(taps.size(), count)));
    for (size_t index = 0; index < taps.size(); ++index) {
        filters[index % count][index / count] = taps[index];
    }
    return filters;
}

template <class Tap>
void print_filters(const std::vector<std::vector<Tap>>& filters)
{
    std::ostringstream text;
    text.precision(4);
    for (size_t index = 0; index < filters.size(); ++index) {
        text << "filter[" << index << "]: [" << std::scientific;
        for (const Tap& tap : filters[index]) {
            text << ' ' << tap;
        }
        text << "]\n";
    }
    std::cout << text.str() << std::flush;
}

} // namespace gr::cuda
