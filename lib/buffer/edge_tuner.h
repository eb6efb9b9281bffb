// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/block_thread.h"
#include "buffer/call_sizer.h"
#include "buffer/input_waiter.h"
#include "buffer/ring_growth.h"
#include "buffer/ring_plan.h"

#include <gnuradio/buffer.h>

namespace gr::cuda {

/*!
 * Tunes one run of one buffer for speed and delay. It feeds a call_sizer from the
 * scheduler, asks for larger rings, and decides when a reader spins or gathers.
 *
 * It touches no item and no event, and edge_run cuts its sizes to what is safe. So a
 * mistake here can cost speed or stall a flowgraph, but cannot corrupt a sample.
 * The caller holds the buffer's mutex, except where a method says otherwise.
 */
class edge_tuner
{
public:
    //! What edge_run knows of the stream when the writer asks for space.
    struct stream_state {
        position written;
        position drained; //!< the oldest item that a reader still holds
        double items_per_tag;
    };

    //! The rings keep \p allowance items more than the fill: see ring_hold.
    edge_tuner(gr::buffer& buffer,
               const ring_plan& plan,
               ring_growth& growth,
               graph_run& graph,
               bool has_host_ring,
               position allowance);

    //! Readers are numbered from 0, in the order of these calls.
    void add_reader(const gr::block& owner, side where);

    const call_sizer& sizes() const { return d_sizes; }

    //! See call_sizer::hold_more(). The caller must then wake the writer.
    bool hold_more(position backlog, size_t& spare_bytes);

    //! The items to offer for the writer's next call. Throws if the rings cannot hold
    //! one.
    position offer_space(block_thread& writer, const stream_state& stream);

    //! Lets the readers' threads wake up while the writer's is still queueing work. For
    //! the writer, with no mutex.
    void wake_readers_early();

    //! The writer has queued \p items more, which end at \p end. No mutex is needed.
    void note_written(position items, position end);

    //! GNU Radio is moving an index, so spinning readers may look now.
    void note_index_moves() { d_progress.readable = d_progress.queued.load(); }

    //! See call_sizer::raise_reader_needs(). More gives the writer more room.
    bool raise_reader_needs(position items) { return d_sizes.raise_reader_needs(items); }

    //! May release the mutex to spin or sleep a moment, if \p reader has little to read
    //! after item \p unread_from.
    void await_input(size_t reader, block_thread& thread, position unread_from);

    //! How many of the \p available items to show \p reader, whose last call took
    //! \p last_call.
    position offer_input(size_t reader,
                         block_thread& thread,
                         position available,
                         position last_call);

private:
    struct reader_state {
        block_detail* detail;
        const block_figures* figures;
        side where;
        unsigned last_trial = 0;
        input_waiter waiter = {};
    };

    position written() const { return static_cast<position>(d_buffer.nitems_written()); }
    fill_limit::seconds horizon() const;

    gr::buffer& d_buffer;
    const ring_plan d_plan;
    const position d_allowance;
    ring_growth& d_growth;
    graph_run& d_graph;
    const edge_figures& d_figures;
    const block_figures& d_writer_figures;
    std::vector<reader_state> d_readers;
    call_sizer d_sizes;
    position d_last_write = 0;
    unsigned d_last_writer_trial = 0;
    writer_progress d_progress;
};

} // namespace gr::cuda
