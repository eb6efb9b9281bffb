// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/graph_shape.h"
#include "buffer/ring_hold.h"

#include <map>

namespace gr::cuda {

/*!
 * Which edges of one run are fused. A chain is a tree of blocks that fused edges join. It
 * reads rings, and its last block launches one kernel for them all.
 */
struct fusion_plan {
    struct link {
        bool is_fused = false;
        std::string
            refusal; //!< why not, if it joins GPU blocks and one of them could fuse
        size_t fused_beside =
            0; //!< the edges of the longest chain that reads or writes its ring
    };

    //! Fuses nothing unless \p is_wanted.
    fusion_plan(const graph_shape& shape, bool is_wanted);

    //! Null unless \p reader is a port of a chain, and not of its last block.
    std::shared_ptr<ring_hold> hold_for(const buffer_reader& reader) const;

    //! The largest of the holds on the ring of \p edge.
    position allowance_of(const graph_shape::link& edge) const;

    std::vector<link> links;
    std::vector<bool> fused_nodes;
    std::map<const buffer_reader*, std::shared_ptr<ring_hold>> holds;
};

} // namespace gr::cuda
