// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/position.h"

#include <limits>

namespace gr::cuda {

//! A base of the blocks whose calls have a large fixed cost. Their rings are larger.
struct has_costly_calls {
    virtual ~has_costly_calls() = default;
};

//! A base of the blocks whose work() is a Python function.
struct runs_python : has_costly_calls {
};

/*!
 * A base of the feedback loops. A short call runs on one thread, so its time grows with
 * its items, as a sound card's does. Yet a long call takes hardly any longer.
 */
struct gains_from_long_calls : has_costly_calls {
};

//! What GNU Radio and the user ask of one output port. It is fixed as the port is wired.
struct ring_plan {
    ring_plan(size_t item_size,
              side writer,
              position least_items,
              std::optional<position> most_items);

    //! The size at which the edge runs at full speed, if memory is no object.
    //! \p fused_beside is as in fusion_plan.
    size_t full_speed_bytes(bool has_host_ring,
                            bool beside_costly_block,
                            size_t fused_beside) const;

    //! The size that it may grow to if the flowgraph is stuck otherwise.
    size_t largest_bytes(bool has_host_ring) const;

    size_t item_size;
    side writer;
    size_t least_bytes;
    bool is_configured; //!< least_bytes is the user's choice, and no budget alters it
    position least_fill;
    position most_fill = std::numeric_limits<position>::max();
};

} // namespace gr::cuda
