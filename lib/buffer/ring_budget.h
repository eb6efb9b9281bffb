// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/fusion_plan.h"
#include "memory/ring.h"

namespace gr::cuda {

//! What the rings of one flowgraph may take, out of \p free memory.
ring_memory ring_budget(const ring_memory& free);

struct ring_claim {
    double weight; //!< log2 of the edge's bytes for each byte of the widest edge
    size_t least_bytes;
    size_t wanted_bytes;
    bool has_host_ring;
};

/*!
 * The bytes for each of \p claims: what it wants if all fit in \p budget, and else a
 * share by weight. So all edges hold about the same stretch of the stream.
 */
std::vector<size_t> share_out(const std::vector<ring_claim>& claims,
                              const ring_memory& budget);

//! The bytes that each link's rings may grow to for speed. It is 0 for a stock buffer.
std::vector<size_t> ring_shares(const graph_shape& shape,
                                const fusion_plan& fusion,
                                const ring_memory& budget);

} // namespace gr::cuda
