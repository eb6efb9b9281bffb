// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/position.h"

#include <gnuradio/block.h>

#include <vector>

namespace gr::cuda {

class buffer_state;

/*!
 * The blocks and buffers of a flowgraph that has started, stock ones too. GNU Radio shows
 * a buffer only its neighbours, so they are found by walking from one block.
 *
 * It must be gone before the flowgraph's last thread is, since unlock() then rewires.
 */
struct graph_shape {
    struct input {
        size_t link;
        buffer_reader* reader;
    };

    struct node {
        block_sptr block;
        block_detail_sptr detail;
        std::vector<input> inputs; //!< by port
        std::vector<size_t> outputs;
        bool uses_rings = false;
    };

    struct reader {
        size_t node;
        buffer_reader* source;
    };

    struct link {
        buffer_sptr buffer;
        buffer_state* state; //!< null for a stock buffer
        size_t writer;
        int port;
        std::vector<reader> readers;
        bool has_host_ring;
    };

    //! The same \p start gives the same order. Blocks are in the order of their making.
    explicit graph_shape(const block_sptr& start);

    //! "fir0:0 -> sink1, sink2"
    std::string name_of(const link& edge) const;

    //! The nodes, each after all that it reads from.
    std::vector<size_t> writers_first() const;

    std::vector<node> nodes;
    std::vector<link> links;
};

} // namespace gr::cuda
