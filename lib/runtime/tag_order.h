// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/tags.h>

#include <algorithm>
#include <vector>

namespace gr::cuda {

//! Those on one item keep their order.
inline void sort_by_offset(std::vector<tag_t>& tags)
{
    std::stable_sort(tags.begin(), tags.end(), tag_t::offset_compare);
}

} // namespace gr::cuda
