// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/position.h"
#include "runtime/event.h"

#include <mutex>
#include <vector>

namespace gr::cuda {

/*!
 * The latest events of one producer, each meaning "finished with all items before this
 * position". A wait takes the oldest event that covers its items, so stages overlap.
 *
 * One thread records and any may wait. Each event follows the one before it in stream
 * order, so an event that is reused early only makes a waiter wait longer.
 */
class event_log
{
public:
    enum class awaited_by { streams, host };

    explicit event_log(awaited_by waiters);

    //! Forgets all events: everything before \p start is finished.
    void restart(position start);

    void record(position end, cudaStream_t stream);

    //! For work that the host has already seen finish.
    void record_finished(position end);

    /*!
     * Holds \p waiter until all items before \p end, which must have been recorded, are
     * finished. \p covered is the waiter's own note of how far it has been held already.
     */
    void wait(position end, lane waiter, position& covered);

    //! Blocks the producer's thread while too many of its events are unfinished.
    void limit_unfinished();

private:
    static constexpr uint64_t depth = 16;
    //! The producer waits for every so-manyth event, and has twice as many in flight.
    static constexpr uint64_t checkpoint_spacing = 4;

    struct entry {
        event reached;
        position end = 0;
    };

    entry& nth(uint64_t number) { return d_entries[number % depth]; }

    std::mutex d_mutex;
    std::vector<entry> d_entries;
    uint64_t d_recorded = 0;
    position d_finished = 0;
};

} // namespace gr::cuda
