// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/timeline.h"

#include <array>
#include <mutex>

namespace gr::cuda {

/*!
 * The latest marks of one party to an edge, each meaning "finished with all items before
 * this position". A wait takes the oldest mark that covers its items, so stages overlap.
 *
 * One thread at a time records, and any may wait.
 */
class event_log
{
public:
    //! Forgets all marks: everything before \p start is finished.
    void restart(position start);

    void record(position end, timeline_mark reached);

    /*!
     * Holds \p waiter until all items before \p end, which must have been recorded, are
     * finished. \p covered is the waiter's own note of how far it has been held already.
     */
    void wait(position end, mark_waiter& waiter, position& covered);

private:
    static constexpr uint64_t depth = 16;

    struct entry {
        timeline_mark reached;
        position end = 0;
    };

    entry& nth(uint64_t number) { return d_entries[number % depth]; }

    std::mutex d_mutex;
    std::array<entry, depth> d_entries;
    uint64_t d_recorded = 0;
    position d_finished = INT64_MIN;
};

} // namespace gr::cuda
