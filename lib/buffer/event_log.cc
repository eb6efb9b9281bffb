// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/event_log.h"

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace gr::cuda {

event_log::event_log(awaited_by waiters)
{
    // An event that the host can sleep on costs an interrupt, whether it does or not.
    const bool busy_wait = read_settings().gpu_busy_wait;
    for (uint64_t count = 1; count <= depth; ++count) {
        const bool host_waits =
            waiters == awaited_by::host || count % checkpoint_spacing == 0;
        d_entries.push_back({ event(busy_wait || !host_waits) });
    }
}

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
    if (d_recorded >= 2 * checkpoint_spacing && d_recorded % checkpoint_spacing == 0) {
        position covered = std::numeric_limits<position>::min();
        wait(nth(d_recorded - checkpoint_spacing - 1).end, std::nullopt, covered);
    }
}

} // namespace gr::cuda
