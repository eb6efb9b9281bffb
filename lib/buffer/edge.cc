// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/edge.h"

#include <algorithm>
#include <stdexcept>

namespace gr::cuda {
namespace {

// The link moves this much in the time that queueing a copy takes.
constexpr size_t worthwhile_copy_bytes = size_t{ 1 } << 20;

} // namespace

edge::edge(size_t item_size, side writer, ring_pair first_rings, bool busy_wait)
    : d_item_size(item_size),
      d_writer_side(writer),
      d_defers_copies(!busy_wait),
      d_rings(&d_all_rings.emplace_back(std::move(first_rings)))
{
    if (rings().has_host()) {
        d_copies.emplace(busy_wait);
    }
    if (rings().is_absent()) {
        d_recipes.emplace();
    }
}

std::shared_ptr<ring> edge::device_ring_of(const void* item) const
{
    const std::lock_guard lock(d_all_rings_mutex);
    for (const ring_pair& each : d_all_rings) {
        const auto start = reinterpret_cast<uintptr_t>(each.device()->data());
        if (reinterpret_cast<uintptr_t>(item) - start < 2 * each.device()->size()) {
            return each.device();
        }
    }
    throw std::logic_error("an item lies in none of its edge's rings");
}

size_t edge::bytes(side where) const
{
    const std::lock_guard lock(d_all_rings_mutex);
    size_t total = 0;
    for (const ring_pair& each : d_all_rings) {
        total += each.bytes(where);
    }
    return total;
}

void edge::restart(position written)
{
    d_readers.clear();
    d_copies_wanted = false;
    d_own_copies_covered = d_offered_end = d_written = d_copied_in = written;
    d_device_ready.restart(written);
    d_host_ready.restart(written);
}

edge::reader&
edge::add_reader(side where, position start, std::shared_ptr<event_log> reads_done)
{
    reader& added = d_readers.emplace_back();
    added.d_side = where;
    added.d_input_covered = start;
    added.d_writer_covered = start;
    if (where == side::device) {
        added.d_read_done =
            reads_done ? std::move(reads_done) : std::make_shared<event_log>();
        added.d_read_done->record(start, {});
    }
    d_copies_wanted |= where != d_writer_side;
    return added;
}

void edge::before_write(position end, mark_waiter& writer)
{
    d_offered_end = std::max(d_offered_end, end);
    if (d_writer_side == side::device) {
        // The writer need not wait for the copies to the host: a host reader releases
        // items only after it has waited for their copy.
        await_read_done(end, writer);
    } else {
        mark_waiter thread;
        const position copied = end - rings().items(side::host);
        copy_in(copied);
        d_device_ready.wait(copied, thread, d_own_copies_covered);
    }
}

void edge::after_write(position begin, position end, timeline_mark writes_done)
{
    if (d_writer_side == side::device) {
        d_device_ready.record(end, writes_done);
        if (d_copies_wanted) {
            d_copies->waits.wait_for(writes_done);
            d_host_ready.record(end, copy(begin, end, side::host));
        }
        return;
    }
    d_written = end;
    if (!d_defers_copies || (end - d_copied_in) * d_item_size >= worthwhile_copy_bytes) {
        copy_in(end);
    }
}

void edge::before_read(reader& who, position end, mark_waiter& stream)
{
    if (who.d_side == side::device) {
        copy_in(end);
        d_device_ready.wait(end, stream, who.d_input_covered);
    } else if (d_writer_side == side::device) {
        mark_waiter thread;
        d_host_ready.wait(end, thread, who.d_input_covered);
    }
}

void edge::reader::after_read(position end, timeline_mark reads_done)
{
    if (d_read_done) {
        d_read_done->record(end, reads_done);
    }
}

void edge::move_to(ring_pair larger)
{
    drain();
    larger.take_items_of(rings(), d_offered_end);
    const std::lock_guard lock(d_all_rings_mutex);
    d_rings = &d_all_rings.emplace_back(std::move(larger));
}

void edge::drain()
{
    copy_in(d_written);
    if (d_copies) {
        mark_waiter().wait_for(d_copies->line.newest());
    }
}

void edge::await_read_done(position write_end, mark_waiter& writer)
{
    const position overwritten = write_end - rings().items(side::device);
    for (reader& each : d_readers) {
        if (each.d_read_done) {
            each.d_read_done->wait(overwritten, writer, each.d_writer_covered);
        }
    }
}

// One copy takes all that has been written, not only what this reader needs, so that the
// other readers seldom need a copy of their own.
void edge::copy_in(position least_end)
{
    if (d_writer_side == side::device || least_end <= d_copied_in) {
        return;
    }
    const std::lock_guard lock(d_copy_in_mutex);
    if (least_end <= d_copied_in) {
        return;
    }
    const position end = d_written;
    timeline_mark copied;
    if (d_copies_wanted) {
        await_read_done(end, d_copies->waits);
        copied = copy(d_copied_in, end, side::device);
    }
    d_device_ready.record(end, copied);
    d_copied_in = end;
}

timeline_mark edge::copy(position begin, position end, side to)
{
    const bool inward = to == side::device;
    d_copies->line.limit_unfinished();
    active_backend().copy(rings().address(to, begin),
                          rings().address(inward ? side::host : side::device, begin),
                          (end - begin) * d_item_size,
                          inward ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost,
                          d_copies->queue.get());
    return d_copies->line.mark_end_of(d_copies->queue.get());
}

} // namespace gr::cuda
