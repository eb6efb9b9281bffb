// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/traffic.h"

#include "buffer/starvation.h"
#include "buffer/stock_sizing.h"
#include "buffer/wiring.h"
#include "runtime/check.h"
#include "runtime/failures.h"
#include "runtime/settings.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer_reader.h>

#include <climits>

namespace gr::cuda {
namespace {

// Copies need a deeper pipeline than the two calls that kernels do.
constexpr position calls_per_host_ring = 4;

// Whole batches keep the kernels' accesses aligned.
constexpr position batch_step = 1024;

} // namespace

traffic::traffic(gr::buffer& buffer,
                 edge& rings,
                 const ring_plan& plan,
                 uint64_t failures_before)
    : d_buffer(buffer),
      d_edge(rings),
      d_plan(plan),
      d_failures_before(failures_before),
      d_busy_wait(read_settings().gpu_busy_wait),
      d_limit(written(), fill_limit::clock::now())
{
    const auto readers = attached_readers(buffer);
    for (const auto& each : readers) {
        if (each.where == side::host) {
            rings.add_host_ring();
        }
    }
    d_capacity = std::min<position>(rings.capacity(), buffer.bufsize());

    rings.restart(written());
    const unsigned write_index = written() % buffer.bufsize();
    for (const auto& each : readers) {
        const unsigned index = each.reader->get_read_index();
        const position start = written() - distance(index, write_index);
        d_ports.push_back({ each.owner.get(),
                            each.port,
                            each.reader,
                            &rings.add_reader(each.where, start),
                            start,
                            index,
                            start });
    }
    std::sort(d_ports.begin(), d_ports.end(), [](const port& a, const port& b) {
        return a.number < b.number;
    });
}

position traffic::distance(unsigned from_index, unsigned to_index) const
{
    const position difference = position{ to_index } - from_index;
    return difference < 0 ? difference + d_buffer.bufsize() : difference;
}

position traffic::least_fill() const
{
    position least = std::max(d_plan.least_fill, d_writer_needs);
    for (const port& reader : d_ports) {
        least = std::max(least, reader.needs);
    }
    return std::min(least, d_capacity);
}

position traffic::fill() const
{
    return std::max(least_fill(),
                    std::min({ d_limit.items(), d_plan.most_fill, d_capacity }));
}

position traffic::batch() const
{
    position share = (fill() - 1) / 2;
    if (d_edge.has_host_ring()) {
        share = std::min(share, (d_capacity - 1) / calls_per_host_ring);
    }
    return std::max(least_fill() / 2,
                    share < 16 * batch_step ? share : share / batch_step * batch_step);
}

int traffic::grant(gr::block& writer)
{
    if (d_buffer.done() && failure_count() != d_failures_before) {
        return 0; // end a slow stream now, not when it has filled the edge
    }
    d_progress.in_call = false; // the last call may have produced nothing
    d_writer_needs = 2 * stock::smallest_call(writer);
    if (d_writer_needs > d_capacity) {
        throw error("it asks for calls of " +
                    std::to_string(stock::smallest_call(writer)) +
                    " items, more than half of its ring. Raise set_min_output_buffer().");
    }

    position drained = written();
    for (const port& reader : d_ports) {
        drained = std::min(drained, reader.released);
    }
    d_limit.observe(drained, fill_limit::clock::now());

    const position backlog = written() - drained;
    const position whole_call = batch();
    position space = std::clamp<position>(fill() - 1 - backlog, 0, whole_call);
    if (backlog >= least_fill() && space < whole_call / 2) {
        space = 0; // the readers have plenty, so wait for a call that is worth its launch
    }
    // forecast() multiplies by the decimation in an int.
    const double forecast_limit = writer.relative_rate() * (INT_MAX / 2.0);
    if (static_cast<double>(space) > forecast_limit) {
        space =
            std::max(static_cast<position>(forecast_limit), stock::smallest_call(writer));
    }
    d_granted_end = written() + space;
    return static_cast<int>(space);
}

void* traffic::write_pointer(block_thread& writer)
{
    if (d_edge.writer_side() == side::device) {
        wake_readers_early(writer); // its work() only launches
    }
    d_edge.before_write(d_granted_end, writer.stream());
    return d_edge.address(d_edge.writer_side(), written());
}

void traffic::publish(int items, block_thread& writer)
{
    if (d_edge.writer_side() == side::host) {
        writer.finish_stream();
        wake_readers_early(writer);
    }
    d_edge.after_write(written(), written() + items, writer.finishing_stream());
    d_progress.queued = written() + items;
    d_progress.in_call = false;
}

// Lets the readers' threads wake up while the writer's is still queueing work.
void traffic::wake_readers_early(block_thread& writer)
{
    if (d_busy_wait && patience::has_spare_cores()) {
        d_progress.in_call = true;
        writer.detail().d_tpb.notify_downstream(&writer.detail());
    }
}

unsigned traffic::poll(block_thread& thread, unsigned read_index)
{
    bool writer_may_proceed = false;
    for (port& reader : d_ports) {
        if (reader.owner == &thread.owner()) {
            writer_may_proceed |= release(reader, thread);
            writer_may_proceed |= raise_needs(reader, thread);
            reader.awaits_pointer = true;
        }
    }
    if (writer_may_proceed) {
        thread.detail().d_tpb.notify_upstream(&thread.detail());
    }

    if (thread.detail().ninputs() == 1 && !d_buffer.done()) {
        for (port& reader : d_ports) {
            if (reader.owner == &thread.owner()) {
                await_input(reader, thread);
            }
        }
    }

    // A reader waits for all that it sees, so show it one batch and let the rest overlap.
    // The end of a stream is shown whole, or the reader could take it to be over.
    position shown = distance(read_index, written() % d_buffer.bufsize());
    if (!d_buffer.done()) {
        shown = std::min(shown,
                         std::max(least_fill(), batch() + thread.owner().history() - 1));
    }
    for (port& reader : d_ports) {
        if (reader.owner == &thread.owner() && reader.released_index == read_index) {
            reader.shown_end = std::max(reader.shown_end, reader.released + shown);
        }
    }
    return static_cast<unsigned>(shown);
}

bool traffic::release(port& reader, block_thread& thread)
{
    const unsigned index = reader.source->get_read_index();
    if (index == reader.released_index) {
        return false;
    }
    const position end = reader.released + distance(reader.released_index, index);
    if (reader.ordering->where() == side::host) {
        thread.finish_stream();
    }
    d_edge.after_read(*reader.ordering, end, thread.finishing_stream());
    reader.released = end;
    reader.released_index = index;
    return true;
}

void traffic::await_input(port& reader, block_thread& thread)
{
    const auto unread = [&] {
        return written() - reader.released - (thread.owner().history() - 1);
    };
    // A CPU block whose calls have the stock size is cutting up a steady stream, whose
    // delay those calls set. Anything smaller may be a burst.
    const auto is_burst = [&] { return unread() < d_plan.least_fill * 3 / 8; };
    if (d_busy_wait) {
        if (unread() <= 0) {
            reader.waiting.spin(
                *d_buffer.mutex(), d_progress, written(), thread.detail().d_tpb);
        }
        if (unread() > 0) {
            reader.waiting.input_arrived(is_burst());
        }
        return;
    }
    const bool entering_gpu =
        d_edge.writer_side() == side::host && reader.ordering->where() == side::device;
    const bool steady = !is_burst() && d_limit.rate() > 0;
    if (entering_gpu && steady && unread() < batch() * 3 / 4) {
        const double seconds_to_a_batch =
            static_cast<double>(batch() - unread()) / d_limit.rate();
        patience::gather(*d_buffer.mutex(),
                         std::chrono::duration<double>(seconds_to_a_batch));
    }
}

bool traffic::raise_needs(port& reader, block_thread& thread)
{
    const position needs = std::max(stock::items_for_reader(thread.owner()),
                                    unannounced_needs(reader, thread));
    if (needs <= reader.needs) {
        return false;
    }
    reader.needs = needs;
    return true;
}

// A forecast() may ask for more than history and rate let on. Such a reader shows itself
// by not running though it has plenty to read on every input, and room to write.
position traffic::unannounced_needs(port& reader, block_thread& thread)
{
    const position backlog = written() - reader.released;
    constexpr int polls_in_a_normal_iteration = 2;
    reader.idle_polls = std::min(reader.idle_polls, polls_in_a_normal_iteration) + 1;
    const bool was_starved = reader.starved;
    reader.starved = reader.idle_polls > polls_in_a_normal_iteration &&
                     backlog >= least_fill() / 2 &&
                     reader.shown_end - reader.released >= least_fill() / 2 &&
                     only_lacks_input_from(thread, d_buffer);
    if (!reader.starved) {
        return 0;
    }
    if (least_fill() == d_capacity) {
        const bool saw_a_full_ring = reader.shown_end == written() &&
                                     d_capacity - 1 - backlog < d_writer_needs / 2;
        if (was_starved && saw_a_full_ring && !d_buffer.done() &&
            thread.detail().ninputs() == 1) {
            throw error(thread.owner().alias() + " needs more than the " +
                        std::to_string(backlog) +
                        " items that its input holds. Raise set_min_output_buffer() on "
                        "the block before it.");
        }
        return 0;
    }
    thread.detail().d_tpb.notify_msg(); // poll again at once, not after a timeout
    if (!was_starved) {
        return 0;
    }
    reader.starved = false;
    return 2 * least_fill();
}

const void* traffic::read_pointer(block_thread& thread, unsigned read_index)
{
    // The scheduler asks once for each port, in order. Any further call is the block's.
    port* asking = nullptr;
    for (port& reader : d_ports) {
        if (reader.owner != &thread.owner()) {
            continue;
        }
        if (reader.awaits_pointer) {
            asking = &reader;
            break;
        }
        if (asking == nullptr || reader.source->get_read_index() == read_index) {
            asking = &reader;
        }
    }
    if (asking == nullptr) {
        throw error("it asked for a read pointer to its own output.");
    }
    asking->awaits_pointer = false;
    asking->idle_polls = 0;
    asking->starved = false;
    d_edge.before_read(*asking->ordering, asking->shown_end, thread.stream());
    return d_edge.address(asking->ordering->where(),
                          asking->released +
                              distance(asking->released_index, read_index));
}

} // namespace gr::cuda
