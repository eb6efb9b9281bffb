// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/edge.h"

#include <algorithm>

namespace gr::cuda {
namespace {

using awaited_by = event_log::awaited_by;

// Notes the end of a GPU block's call. One whose stream is unknown is waited for at once.
void record(event_log& log, position end, lane stream)
{
    if (stream) {
        log.record(end, *stream);
    } else {
        active_backend().synchronize();
        log.record_finished(end);
    }
}

} // namespace

edge::edge(size_t item_size, side writer, ring_sizes sizes)
    : d_item_size(item_size),
      d_writer_side(writer),
      d_host_bytes(sizes.host_bytes),
      d_device(make_device_ring(sizes.device_bytes)),
      d_device_ready(writer == side::host ? awaited_by::host : awaited_by::streams)
{
    if (writer == side::host) {
        add_host_ring();
    }
}

void edge::add_host_ring()
{
    if (!d_host) {
        d_copies.emplace();
        if (d_writer_side == side::device) {
            d_host_ready.emplace(awaited_by::host);
        }
        d_host = make_host_ring(d_host_bytes);
    }
}

position edge::items_in(const ring& memory) const
{
    return static_cast<position>(memory.size() / d_item_size);
}

position edge::capacity() const
{
    return std::min(items_in(*d_device), items_in(d_host ? *d_host : *d_device));
}

char* edge::address(side where, position item) const
{
    // Items need not divide the ring: the second mapping keeps a straddling one whole.
    const ring& memory = where == side::device ? *d_device : *d_host;
    const auto size = static_cast<__int128_t>(memory.size());
    const __int128_t offset = item * static_cast<__int128_t>(d_item_size) % size;
    return memory.data() + (offset < 0 ? offset + size : offset);
}

void edge::restart(position written)
{
    d_readers.clear();
    d_copies_wanted = false;
    d_own_copies_covered = written;
    d_device_ready.restart(written);
    if (d_host_ready) {
        d_host_ready->restart(written);
    }
}

edge::reader& edge::add_reader(side where, position start)
{
    reader& added = d_readers.emplace_back();
    added.d_side = where;
    added.d_input_covered = start;
    added.d_writer_covered = start;
    if (where == side::device) {
        added.d_read_done.emplace(awaited_by::streams).restart(start);
    }
    d_copies_wanted |= where != d_writer_side;
    return added;
}

void edge::before_write(position end, lane writer)
{
    d_device_ready.limit_unfinished();
    if (d_writer_side == side::device) {
        // No wait for copies out: a host reader has seen them land before it lets go.
        await_read_done(end, writer);
    } else {
        const position copied = end - items_in(*d_host);
        d_device_ready.wait(copied, std::nullopt, d_own_copies_covered);
    }
}

void edge::after_write(position begin, position end, lane writer)
{
    if (d_writer_side == side::device) {
        record(d_device_ready, end, writer);
        if (d_copies_wanted) {
            d_device_ready.wait(end, d_copies->get(), d_own_copies_covered);
            copy(begin, end, side::host);
            d_host_ready->record(end, d_copies->get());
        }
    } else if (d_copies_wanted) {
        await_read_done(end, d_copies->get());
        copy(begin, end, side::device);
        d_device_ready.record(end, d_copies->get());
    } else {
        d_device_ready.record_finished(end);
    }
}

void edge::before_read(reader& who, position end, lane stream)
{
    if (who.d_side == side::device) {
        who.d_read_done->limit_unfinished();
        d_device_ready.wait(end, stream, who.d_input_covered);
    } else if (d_writer_side == side::device) {
        d_host_ready->wait(end, std::nullopt, who.d_input_covered);
    }
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
void edge::after_read(reader& who, position end, lane stream)
{
    if (who.d_side == side::device) {
        record(*who.d_read_done, end, stream);
    }
}

void edge::drain()
{
    if (d_copies) {
        d_copies->synchronize();
    }
}

void edge::await_read_done(position write_end, lane writer)
{
    const position overwritten = write_end - items_in(*d_device);
    for (reader& each : d_readers) {
        if (each.d_read_done) {
            each.d_read_done->wait(overwritten, writer, each.d_writer_covered);
        }
    }
}

void edge::copy(position begin, position end, side to)
{
    const bool inward = to == side::device;
    active_backend().copy(address(to, begin),
                          address(inward ? side::host : side::device, begin),
                          (end - begin) * d_item_size,
                          inward ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost,
                          d_copies->get());
}

} // namespace gr::cuda
