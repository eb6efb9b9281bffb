// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/event_log.h"

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace gr::cuda {

void event_log::restart(position start)
{
    const std::lock_guard lock(d_mutex);
    d_recorded = 0;
    d_finished = start;
}

void event_log::record(position end, cudaStream_t stream)
{
    entry& next = nth(d_recorded);
    next.reached.record(stream);
    const std::lock_guard lock(d_mutex);
    next.end = end;
    ++d_recorded;
}

void event_log::record_finished(position end)
{
    const std::lock_guard lock(d_mutex);
    d_finished = std::max(d_finished, end);
}

void event_log::wait(position end, lane waiter, position& covered)
{
    if (end <= covered) {
        return;
    }
    std::unique_lock lock(d_mutex);
    if (end <= d_finished) {
        covered = d_finished;
        return;
    }
    uint64_t number = d_recorded - std::min(d_recorded, depth);
    while (number < d_recorded && nth(number).end < end) {
        ++number;
    }
    if (number == d_recorded) {
        throw std::logic_error("cuda_buffer waits for items that nobody has queued");
    }
    const event& reached = nth(number).reached;
    const position reached_end = nth(number).end;
    lock.unlock();

    if (waiter) {
        reached.hold(*waiter);
    } else {
        reached.wait();
        record_finished(reached_end);
    }
    covered = reached_end;
}

void event_log::limit_unfinished()
{
    std::unique_lock lock(d_mutex);
    if (d_recorded >= most_unfinished &&
        nth(d_recorded - most_unfinished).end > d_finished) {
        // Waiting for half of them at once keeps most calls free of a wait.
        const position end = nth(d_recorded - most_unfinished / 2 - 1).end;
        lock.unlock();
        position covered = std::numeric_limits<position>::min();
        wait(end, std::nullopt, covered);
    }
}

} // namespace gr::cuda
