// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/delivery_counter.h"

#include "buffer/stock_sizing.h"

#include <gnuradio/buffer_reader.h>

#include <algorithm>

namespace gr::cuda {

delivery_counter::delivery_counter(const graph_shape& shape)
    : d_shape(shape), d_shares(shape.nodes.size())
{
    for (const auto& node : shape.nodes) {
        d_needs.push_back(stock::items_for_reader(*node.block) / 2);
        d_may_be_in_first_call.push_back(!node.outputs.empty());
    }
    d_order = shape.writers_first();
    std::reverse(d_order.begin(), d_order.end());
}

void delivery_counter::count(std::vector<edge_figures>& edges)
{
    bool is_certain = true;
    for (const size_t block : d_order) {
        d_shares[block] = 1;
        for (const size_t output : d_shape.nodes[block].outputs) {
            const graph_shape::link& link = d_shape.links[output];
            const gr::thread::scoped_lock lock(*link.buffer->mutex());
            const auto written = static_cast<double>(link.buffer->nitems_written());
            double delivered = written;
            for (const auto& reader : link.readers) {
                // A backlog that is too small for the reader's next call does not count
                // as held up by the reader. What its forecast() asks for is unknown, but
                // would fit a stock buffer.
                const auto read = static_cast<double>(reader.source->nitems_read());
                const position needs = std::max<position>(
                    d_needs[reader.node],
                    read > 0 ? 0
                             : stock::default_items(link.buffer->get_sizeof_item()) / 2);
                const bool waits = written - read < static_cast<double>(needs);
                delivered =
                    std::min(delivered, (waits ? written : read) * d_shares[reader.node]);
                // What a silent block reads is delivered, as into a long sum. Any block
                // seems silent just before its first output, so that takes two looks.
                if (read > 0 && d_may_be_in_first_call[reader.node]) {
                    d_may_be_in_first_call[reader.node] = false;
                    is_certain = false;
                }
            }
            if (is_certain) {
                edges[output].items_delivered = static_cast<position>(delivered);
            }
            if (written > 0) {
                d_may_be_in_first_call[block] = false;
                d_shares[block] = std::min(d_shares[block], delivered / written);
            }
        }
    }
}

} // namespace gr::cuda
