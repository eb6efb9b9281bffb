// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/buffer_state.h"

#include "buffer/stock_sizing.h"
#include "memory/host_mmap_ring.h"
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
            d_wired = d_wiring->plan_for(d_buffer);
            // GNU Radio's indices wrap at bufsize(), which cannot change once there are
            // readers. So it is the size of the largest ring that the edge may grow to.
            const size_t largest = plan().largest_bytes(plan().writer == side::host);
            d_buffer.d_bufsize =
                std::clamp<position>(static_cast<position>(largest / plan().item_size),
                                     d_buffer.d_bufsize,
                                     INT_MAX);
            // finish() adds readers, and so calls index_sub() again, which must find the
            // buffer wired.
            std::exchange(d_wiring, std::nullopt)->finish(d_buffer);
        }
        if (to_host) {
            require_host_ring_size(plan().least_bytes);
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
            begin_run(*thread);
        }
        const bool writes = writer.get() == &thread->owner();
        thread->at_exit(this, [this, thread, writes] { leave(*thread, writes); });
        ++d_members;
    });
    return thread;
}

void buffer_state::begin_run(block_thread& thread)
{
    graph_run& graph = thread.graph();
    if (d_buffer.nitems_written() == 0 && !graph.figures().has_failed) {
        d_writer_failed = false;
        make_rings(graph);
    }
    // This thread is late. The rings have been freed as the flowgraph was stopped, or the
    // writer has failed and its last items may be unfinished.
    if (!d_rings || d_writer_failed) {
        thread.end_quietly();
    }
    d_run.emplace(d_buffer, *d_rings, plan(), graph);
}

void buffer_state::make_rings(const graph_run& graph)
{
    d_rings.reset();
    if (graph.is_fused(d_buffer)) {
        d_rings = std::make_shared<edge>(
            plan().item_size,
            side::device,
            ring_pair(plan().item_size, position{ d_buffer.bufsize() }),
            graph.spins());
        return;
    }
    const graph_shape::link& link = graph.link_of(d_buffer);
    position needs = 0;
    for (const auto& each : link.readers) {
        needs = std::max(needs, stock::items_for_reader(*each.source->link()));
    }
    const size_t share = graph.share_of(d_buffer);
    const size_t least =
        std::max(plan().is_configured ? share : plan().least_bytes,
                 std::min<size_t>(needs, d_buffer.bufsize()) * plan().item_size) +
        graph.fusion().allowance_of(link) * plan().item_size;
    try {
        ring_pair first(plan().item_size,
                        least,
                        ring_growth::first_bytes(least, share),
                        link.has_host_ring);
        d_buffer.d_base = first.address(plan().writer, 0);
        d_rings = std::make_shared<edge>(
            plan().item_size, plan().writer, std::move(first), graph.spins());
    } catch (const error& cause) {
        throw error("the edge " + graph.figures_of(d_buffer).name +
                    " gets no ring: " + cause.what());
    }
}

void buffer_state::free_rings()
{
    std::shared_ptr<edge> idle; // freed without the mutex: unpinning waits for the device
    const gr::thread::scoped_lock lock(*d_buffer.mutex());
    if (d_members == 0) {
        idle = std::move(d_rings);
        d_buffer.d_base = nullptr;
    }
}

// When the last member has left nothing is in flight, so the next run can start from the
// scheduler's indices alone, whatever unlock() has done to them.
void buffer_state::leave(block_thread& thread, bool as_writer)
{
    if (as_writer) {
        thread.attempt([this] { d_rings->drain(); });
    }
    const gr::thread::scoped_lock lock(*d_buffer.mutex());
    d_writer_failed |= as_writer && thread.failed();
    if (--d_members == 0) {
        d_run.reset();
    }
}

} // namespace gr::cuda
