// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/event_log.h"
#include "memory/ring.h"
#include "runtime/stream.h"

#include <deque>

namespace gr::cuda {

/*!
 * The rings of one output port, and the events that order its writer, its readers and the
 * copies between them. It knows nothing of the scheduler.
 *
 * The caller keeps the writer within capacity() of the slowest reader's after_read(), and
 * each reader behind after_write(). The writer and each reader have a thread each.
 */
class edge
{
public:
    class reader
    {
    public:
        side where() const { return d_side; }

    private:
        friend class edge;
        side d_side = side::host;
        position d_input_covered = 0;
        position d_writer_covered = 0;
        std::optional<event_log> d_read_done; // device readers only
    };

    edge(size_t item_size, side writer, ring_sizes sizes);

    //! A host writer's edge has a host ring from the start; others get it here.
    void add_host_ring();

    //! The items that fit in the smaller ring.
    position capacity() const;
    bool has_host_ring() const { return d_host != nullptr; }
    side writer_side() const { return d_writer_side; }
    const std::shared_ptr<ring>& device_ring() const { return d_device; }
    char* address(side where, position item) const;

    //! Starts a run, with no readers, on an idle edge.
    void restart(position written);
    reader& add_reader(side where, position start);

    void before_write(position end, lane writer);
    void after_write(position begin, position end, lane writer);
    void before_read(reader& who, position end, lane stream);
    //! \p who will queue no more reads of the items before \p end.
    void after_read(reader& who, position end, lane stream);

    //! Waits for the writer's copies.
    void drain();

private:
    position items_in(const ring& memory) const;
    void await_read_done(position write_end, lane writer);
    void copy(position begin, position end, side to);

    const size_t d_item_size;
    const side d_writer_side;
    const size_t d_host_bytes;
    std::shared_ptr<ring> d_device;
    std::unique_ptr<ring> d_host;
    std::optional<stream> d_copies;
    event_log d_device_ready;
    std::optional<event_log> d_host_ready;
    position d_own_copies_covered = 0;
    std::deque<reader> d_readers;
    bool d_copies_wanted = false;
};

} // namespace gr::cuda
