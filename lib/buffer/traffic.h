// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/block_thread.h"
#include "buffer/edge.h"
#include "buffer/fill_limit.h"
#include "buffer/patience.h"
#include "buffer/ring_plan.h"

#include <gnuradio/buffer.h>

namespace gr::cuda {

/*!
 * One run of one buffer: how much the writer may write and each reader may see, and the
 * edge's waits and records for just those items.
 *
 * Each call comes from the thread of the block concerned. The constructor, grant() and
 * poll() hold the buffer's mutex.
 */
class traffic
{
public:
    //! \param failures_before failure_count() from before any block of the graph started
    traffic(gr::buffer& buffer,
            edge& rings,
            const ring_plan& plan,
            uint64_t failures_before);

    //! The items that the writer's next call may produce.
    int grant(gr::block& writer);
    void* write_pointer(block_thread& writer);
    void publish(int items, block_thread& writer);

    //! The scheduler moves an index, with the mutex held: spinning readers may look now.
    void index_moves() { d_progress.readable = d_progress.queued.load(); }

    /*!
     * Lets go of what \p thread's block has consumed, and returns how many items its
     * reader at \p read_index may see. Releasing here, between two calls, rather than in
     * consume(), is what makes it safe to consume before the kernels are queued.
     */
    unsigned poll(block_thread& thread, unsigned read_index);
    const void* read_pointer(block_thread& thread, unsigned read_index);

private:
    struct port {
        const gr::block* owner;
        int number;
        const buffer_reader* source;
        edge::reader* ordering;
        position released;       //!< the oldest item that the reader still holds
        unsigned released_index; //!< the same, as the scheduler counts
        position shown_end;
        position needs = 0;         //!< the least fill that keeps this reader going
        bool awaits_pointer = true; //!< in this iteration of the scheduler
        int idle_polls = 0;
        bool starved = false;
        patience waiting = {};
    };

    position distance(unsigned from_index, unsigned to_index) const;
    position written() const { return static_cast<position>(d_buffer.nitems_written()); }
    position least_fill() const;
    position fill() const;
    position batch() const;
    void wake_readers_early(block_thread& writer);
    bool release(port& reader, block_thread& thread);
    void await_input(port& reader, block_thread& thread);
    bool raise_needs(port& reader, block_thread& thread);
    position unannounced_needs(port& reader, block_thread& thread);

    gr::buffer& d_buffer;
    edge& d_edge;
    const ring_plan d_plan;
    const uint64_t d_failures_before;
    const bool d_busy_wait;
    std::vector<port> d_ports;
    position d_capacity;
    position d_writer_needs = 0;
    position d_granted_end = 0;
    fill_limit d_limit;
    writer_progress d_progress;
};

} // namespace gr::cuda
