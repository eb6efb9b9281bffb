// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/event_log.h"
#include "buffer/recipe_list.h"
#include "buffer/ring_pair.h"
#include "runtime/stream.h"

#include <deque>

namespace gr::cuda {

/*!
 * The rings of one output port, and the events that order its writer, its readers and the
 * copies between them. It knows nothing of the scheduler.
 *
 * The caller keeps the writer within the rings' capacity of the slowest reader's
 * after_read(), and each reader behind after_write(). The writer and each reader have a
 * thread each.
 */
class edge
{
public:
    class reader
    {
    public:
        side where() const { return d_side; }

        //! The reader will queue no more reads of the items before \p end.
        void after_read(position end, timeline_mark reads_done);

    private:
        friend class edge;
        side d_side = side::host;
        position d_input_covered = 0;
        position d_writer_covered = 0;
        std::shared_ptr<event_log> d_read_done; // device readers only
    };

    //! Without \p busy_wait, a host writer's small calls share a copy to the device.
    edge(size_t item_size, side writer, ring_pair first_rings, bool busy_wait);

    side writer_side() const { return d_writer_side; }

    //! They hold all the items that the caller has been told of so far.
    const ring_pair& rings() const { return *d_rings; }

    //! Null unless it is fused, and so has no rings.
    recipe_list* recipes() { return d_recipes ? &*d_recipes : nullptr; }

    //! The device ring, present or outgrown, in which \p item lies.
    std::shared_ptr<ring> device_ring_of(const void* item) const;

    //! Of all its rings, the outgrown ones too.
    size_t bytes(side where) const;

    //! Starts a run, with no readers, on an idle edge.
    void restart(position written);

    //! With \p reads_done, another thread records there in place of after_read().
    reader& add_reader(side where, position start, std::shared_ptr<event_log> reads_done);

    void before_write(position end, mark_waiter& writer);
    void after_write(position begin, position end, timeline_mark writes_done);
    void before_read(reader& who, position end, mark_waiter& stream);

    /*!
     * Goes on in \p larger rings. For the writer, between two calls, with its own work
     * finished. Readers may still be in the old rings, which therefore last as long as
     * the edge does, and are never written again.
     */
    void move_to(ring_pair larger);

    //! For the writer: has all its items copied, and waits for that.
    void drain();

private:
    struct copy_queue {
        explicit copy_queue(bool busy_wait) : line(timeline::awaited_by::host, busy_wait)
        {
        }

        stream queue;
        mark_waiter waits{ queue.get() };
        timeline line;
    };

    void await_read_done(position write_end, mark_waiter& writer);
    void copy_in(position least_end);
    timeline_mark copy(position begin, position end, side to);

    const size_t d_item_size;
    const side d_writer_side;
    const bool d_defers_copies;
    mutable std::mutex d_all_rings_mutex;
    std::deque<ring_pair> d_all_rings;
    std::atomic<const ring_pair*> d_rings;
    std::optional<recipe_list> d_recipes;
    std::optional<copy_queue> d_copies;
    event_log d_device_ready;
    event_log d_host_ready;
    std::mutex d_copy_in_mutex; //!< a host writer and its device readers all copy in
    std::atomic<position> d_written = 0;
    std::atomic<position> d_copied_in = 0;
    position d_own_copies_covered = 0;
    position d_offered_end = 0; //!< a writer may keep partial results up to here
    std::deque<reader> d_readers;
    bool d_copies_wanted = false;
};

} // namespace gr::cuda
