// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/buffer_state.h"

#include "buffer/stock_sizing.h"
#include "runtime/check.h"

#include <climits>

namespace gr::cuda {

buffer_state* buffer_state::of(gr::buffer& buffer)
{
    auto* ours = dynamic_cast<cuda_buffer*>(&buffer);
    return ours != nullptr ? ours->d_state.get() : nullptr;
}

buffer_state::buffer_state(cuda_buffer& buffer,
                           const block_sptr& writer,
                           const block_sptr& owner)
    : d_buffer(buffer), d_wiring(std::in_place, writer, owner)
{
}

void buffer_state::add_edge(bool to_host)
{
    try {
        if (d_wiring) {
            d_wired = d_wiring->make_rings(d_buffer);
            const edge& rings = *d_wired.rings;
            const auto large_capacity = static_cast<position>(
                d_wired.plan.sizes.large_device_bytes / d_buffer.get_sizeof_item());
            // It cannot change later, so it leaves room for grow_for_readers().
            d_buffer.d_bufsize = std::clamp<position>(
                std::max(rings.capacity(), large_capacity), d_buffer.d_bufsize, INT_MAX);
            d_buffer.d_base = rings.address(rings.writer_side(), 0);
            // finish() adds readers, and so comes back here.
            std::exchange(d_wiring, std::nullopt)->finish(d_buffer);
        }
        if (to_host) {
            d_wired.rings->add_host_ring();
        }
    } catch (const error& cause) {
        throw error(d_buffer.link()->alias() + ": " + cause.what());
    }
}

block_thread* buffer_state::member() const
{
    block_thread* thread = block_thread::current();
    return thread != nullptr && thread->knows(this) ? thread : nullptr;
}

block_thread* buffer_state::join()
{
    if (block_thread* thread = member()) {
        return thread;
    }
    block_thread* thread = identify_caller(d_buffer);
    if (thread == nullptr) {
        return nullptr;
    }
    const auto writer = d_buffer.link();
    if (!is_device_block(thread->owner()) && is_device_block(*writer)) {
        thread->blame(writer->alias());
    }
    thread->guard([&] {
        active_backend().bind_thread();
        require_runnable(thread->owner());
        if (!d_run) {
            if (d_writer_failed && d_buffer.nitems_written() > 0) {
                throw error("its last items may be unfinished, so they are dropped.");
            }
            d_writer_failed = false;
            if (d_buffer.nitems_written() == 0) {
                grow_for_readers();
            }
            d_run.emplace(d_buffer, *d_wired.rings, d_wired.plan, d_failures_before);
        }
        const bool writes = writer.get() == &thread->owner();
        thread->at_exit(this, [this, thread, writes, alive = shared_buffer(d_buffer)] {
            leave(*thread, writes);
        });
        ++d_members;
    });
    return thread;
}

// The rings are made at the first reader, when what the others need is only a guess.
void buffer_state::grow_for_readers()
{
    const auto is_costly = [](const block_sptr& block) {
        return dynamic_cast<has_costly_calls*>(block.get()) != nullptr;
    };
    bool costly = is_costly(d_buffer.link());
    position needs = 0;
    for (const auto& each : attached_readers(d_buffer)) {
        needs = std::max(needs, stock::items_for_reader(*each.owner));
        costly |= is_costly(each.owner);
    }
    needs = std::min<position>(needs, d_buffer.bufsize());
    const size_t item_size = d_buffer.get_sizeof_item();
    const size_t large_bytes = // the other edges have taken their share by now
        costly && !d_wired.rings->has_host_ring()
            ? std::min(d_wired.plan.sizes.large_device_bytes,
                       preferred_ring_sizes().large_device_bytes)
            : 0;
    if (needs > d_wired.rings->capacity() ||
        large_bytes > d_wired.rings->device_ring()->size()) {
        const side writer = d_wired.rings->writer_side();
        ring_sizes sizes = plan_rings({ item_size, writer, needs, {} }).sizes;
        sizes.device_bytes = std::max(sizes.device_bytes, large_bytes);
        d_wired.rings = std::make_shared<edge>(item_size, writer, sizes);
        d_buffer.d_base = d_wired.rings->address(writer, 0);
    }
}

// When the last member has left nothing is in flight, so the next run can start from the
// scheduler's indices alone, whatever unlock() has done to them.
void buffer_state::leave(block_thread& thread, bool as_writer)
{
    if (as_writer) {
        thread.attempt([this] { d_wired.rings->drain(); });
    }
    const gr::thread::scoped_lock lock(*d_buffer.mutex());
    d_writer_failed |= as_writer && thread.failed();
    if (--d_members == 0) {
        d_run.reset();
    }
}

} // namespace gr::cuda
