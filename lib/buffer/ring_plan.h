// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/position.h"
#include "memory/ring.h"

#include <limits>

namespace gr::cuda {

//! What GNU Radio and the user ask of one output port.
//! A base of the blocks that spend longer on a call than a kernel does on a usual one.
struct has_costly_calls {
    virtual ~has_costly_calls() = default;
};

struct ring_request {
    size_t item_size;
    side writer;
    position least_items;
    std::optional<position> most_items;
};

//! The rings of one port, and the bounds of its fill limit, in items.
struct ring_plan {
    ring_sizes sizes{};
    position least_fill = 0;
    position most_fill = std::numeric_limits<position>::max();
};

ring_plan plan_rings(const ring_request& request);

} // namespace gr::cuda
