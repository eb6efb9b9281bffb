// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/block_thread.h"
#include "buffer/edge.h"
#include "buffer/edge_tuner.h"
#include "buffer/ring_hold.h"

#include <gnuradio/buffer.h>

namespace gr::cuda {

/*!
 * One run of one buffer, from start() or unlock() until its threads end. It turns the
 * scheduler's calls into positions in the stream, and has the edge wait and record for
 * just those items. All that keeps a sample right is here, in edge or in ring_growth;
 * edge_tuner only proposes sizes.
 *
 * Each call comes from the thread of the block concerned, or from the flowgraph's watch.
 * All hold the buffer's mutex, apart from those that get pointers, publish(), and a
 * poll() that a block makes by itself.
 */
class edge_run
{
public:
    edge_run(gr::buffer& buffer, edge& rings, const ring_plan& plan, graph_run& graph);

    bool is_written_by(const block_thread& thread) const
    {
        return &thread.detail() == &d_writer;
    }

    //! The items that the writer's next call may produce. \p tags is how many are stored.
    int grant(block_thread& writer, size_t tags);
    void* write_pointer(block_thread& writer);
    void publish(int items, block_thread& writer);

    //! The scheduler moves an index: spinning readers may look now.
    void index_moves() { d_tuner.note_index_moves(); }

    /*!
     * Lets go of what \p thread's block has consumed, and returns how many items its
     * reader at \p read_index may see. Releasing here, between two calls, rather than in
     * consume(), is what makes it safe to consume before the kernels are queued.
     *
     * The result is empty if \p read_index belongs to another block's reader.
     */
    std::optional<unsigned> poll(block_thread& thread, unsigned read_index);
    const void* read_pointer(block_thread& thread, unsigned read_index);

    //! What a stock buffer would hold.
    position stock_fill() const { return d_stock_fill; }

    /*!
     * The tags before this item can go. The scheduler propagates a call's tags after the
     * block has consumed its items, so each reader keeps those of its latest call, and a
     * stock buffer's worth before that.
     */
    position oldest_tagged_item() const;

    /*!
     * The most items that the edge holds at present, and what is left of that for a call.
     * Whatever raises them outside grant() must wake the writer: the watch sees no
     * deadlock while there is room.
     */
    position fill() const { return d_tuner.sizes().fill(); }
    position room() const { return d_tuner.sizes().room(written(), backlog()); }

    //! What \p source has yet to consume, and what counts against the fill on its
    //! account.
    struct reader_backlog {
        position unread;
        position counted;
        std::optional<size_t>
            launcher; //!< the node that holds it up, if not its own block
    };
    reader_backlog backlog_of(const buffer_reader& source) const;

    //! See call_sizer::hold_more().
    bool hold_more(size_t& spare_bytes)
    {
        return d_tuner.hold_more(backlog(), spare_bytes);
    }

private:
    using clock = std::chrono::steady_clock;

    //! One input of a block that reads this buffer.
    struct port {
        const gr::block* owner;
        int number;
        const buffer_reader* source;
        edge::reader* ordering;
        position origin;    //!< plus nitems_read(), the reader's oldest item with history
        position released;  //!< the oldest item that the reader's own block still holds
        position shown_end; //!< of what the scheduler has been told is available
        std::shared_ptr<ring_hold> hold; //!< null unless a later block reads for it
        std::unique_ptr<recipe_list> as_recipe; //!< of the ring, for a fused block
        position start;
        position last_call = 0;     //!< the items that it consumed
        bool awaits_pointer = true; //!< in this iteration of the scheduler
        position overdrawn_to = 0;
        clock::time_point last_overdrawn = {};

        position place() const;
        //! The oldest item that must not be overwritten.
        position kept() const;
        //! The oldest that counts against the fill.
        position counted() const;
    };

    position written() const { return static_cast<position>(d_buffer.nitems_written()); }
    position oldest(position (port::*item)() const) const;
    position drained() const { return oldest(&port::counted); }
    position backlog() const { return written() - drained(); }
    position bytes_before(position item) const;
    position safe_space() const;
    std::optional<unsigned> still_shown(const gr::block& owner,
                                        unsigned read_index) const;
    bool release(port& reader, block_thread& thread);
    void note_ring_sizes();

    gr::buffer& d_buffer;
    edge& d_edge;
    const graph_run& d_graph;
    edge_figures& d_figures;
    block_detail& d_writer;
    std::vector<port> d_ports; //!< a block's are in the order of its inputs
    ring_growth d_growth;
    edge_tuner d_tuner;
    position d_stock_fill;
    position d_granted_end = 0;
    position d_granted_span = 0; //!< from the oldest item that a reader held then
};

} // namespace gr::cuda
