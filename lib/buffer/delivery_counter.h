// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/graph_shape.h"
#include "buffer/run_figures.h"

namespace gr::cuda {

/*!
 * Counts each edge's items that have got through to all the sinks behind it.
 *
 * While a long flowgraph first fills its buffers, its edges seem to carry a fast stream.
 * If they grew for that they would keep the illusion up, and queue minutes of signal
 * before a sound card. So an edge may only hold about what it has delivered.
 */
class delivery_counter
{
public:
    explicit delivery_counter(const graph_shape& shape);

    void count(std::vector<edge_figures>& edges);

private:
    const graph_shape& d_shape;
    std::vector<size_t> d_order;   //!< of the blocks, each after its readers
    std::vector<position> d_needs; //!< a block waits for this many items
    std::vector<double> d_shares;  //!< of each block's output that has been delivered
    std::vector<bool> d_may_be_in_first_call; //!< with its output still to come
};

} // namespace gr::cuda
