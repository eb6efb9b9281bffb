// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/edge_tuner.h"

#include "buffer/stock_sizing.h"
#include "buffer/wake.h"
#include "runtime/check.h"

namespace gr::cuda {
namespace {

// Cuts \p offer to a tiny call if the block's call_cost wants a trial that this port has
// not made yet. \p last_trial is the port's record of that.
position cut_for_trial(position offer,
                       position least,
                       position last_call,
                       unsigned& last_trial,
                       block_thread& thread)
{
    const unsigned wanted = thread.calls().trial();
    if (wanted == 0 || wanted == last_trial) {
        return offer;
    }
    position tiny = 1; // a power of two keeps later calls aligned
    while (2 * tiny * call_cost::trial_divisor <= last_call) {
        tiny *= 2;
    }
    tiny = std::max(tiny, least);
    if (offer <= tiny) {
        return offer;
    }
    // The tiny call is offered once. If it is too small for the block, the scheduler must
    // ask again at once, rather than sleep until a neighbour moves.
    last_trial = wanted;
    thread.detail().d_tpb.notify_msg();
    return tiny;
}

} // namespace

edge_tuner::edge_tuner(gr::buffer& buffer,
                       const ring_plan& plan,
                       ring_growth& growth,
                       graph_run& graph,
                       bool has_host_ring,
                       position allowance)
    : d_buffer(buffer),
      d_plan(plan),
      d_allowance(allowance),
      d_growth(growth),
      d_graph(graph),
      d_figures(graph.figures_of(buffer)),
      d_writer_figures(graph.figures_of(*buffer.link())),
      d_sizes({ plan.least_fill,
                plan.most_fill,
                growth.largest_capacity() - allowance,
                buffer.bufsize() - allowance,
                has_host_ring },
              growth.capacity() - allowance,
              written(),
              fill_limit::clock::now())
{
}

void edge_tuner::add_reader(const gr::block& owner, side where)
{
    d_readers.push_back({ owner.detail().get(), &d_graph.figures_of(owner), where });
}

bool edge_tuner::hold_more(position backlog, size_t& spare_bytes)
{
    const auto spare_before = static_cast<position>(spare_bytes / d_plan.item_size);
    position spare = spare_before;
    const bool holds_more = d_sizes.hold_more(backlog, spare);
    spare_bytes -= (spare_before - spare) * d_plan.item_size;
    return holds_more;
}

fill_limit::seconds edge_tuner::horizon() const
{
    double seconds =
        std::max<double>(d_graph.horizon().count(), d_writer_figures.horizon_seconds);
    for (const reader_state& reader : d_readers) {
        seconds = std::max<double>(seconds, reader.figures->horizon_seconds);
    }
    return fill_limit::seconds(seconds);
}

position edge_tuner::offer_space(block_thread& writer, const stream_state& stream)
{
    d_progress.in_call = false; // the last call may have produced nothing
    const position smallest_call = stock::smallest_call(writer.owner());
    d_sizes.set_writer_needs(2 * smallest_call);
    if (2 * smallest_call > d_growth.largest_capacity()) {
        throw error("it asks for calls of " + std::to_string(smallest_call) +
                    " items, more than half of its ring. Raise set_min_output_buffer().");
    }

    const position earned =
        std::max(2 * d_figures.items_delivered, d_graph.head_start() * d_plan.least_fill);
    d_sizes.observe(
        { stream.drained, earned, stream.items_per_tag, fill_limit::clock::now() },
        [this] { return horizon(); });
    try {
        d_growth.require(d_sizes.required_capacity() + d_allowance);
    } catch (const error& cause) {
        throw error("the edge " + d_figures.name + " must grow, but " + cause.what());
    }
    d_growth.wish_for(d_sizes.wished_capacity() + d_allowance);
    d_sizes.set_capacity(d_growth.capacity() - d_allowance);

    const position space = d_sizes.room(stream.written, stream.written - stream.drained);
    return writer.calls().reads_rings() || d_buffer.done()
               ? space
               : cut_for_trial(
                     space, smallest_call, d_last_write, d_last_writer_trial, writer);
}

void edge_tuner::wake_readers_early()
{
    if (d_graph.spins() && input_waiter::has_spare_cores()) {
        d_progress.in_call = true;
        for (const reader_state& reader : d_readers) {
            wake_for_input(*reader.detail);
        }
    }
}

void edge_tuner::note_written(position items, position end)
{
    d_progress.queued = end;
    d_progress.in_call = false;
    d_last_write = items;
}

void edge_tuner::await_input(size_t reader, block_thread& thread, position unread_from)
{
    reader_state& state = d_readers[reader];
    const auto unread = [&] { return written() - unread_from; };
    if (d_graph.spins()) {
        if (unread() <= 0) {
            state.waiter.spin(
                *d_buffer.mutex(), d_progress, written(), thread.detail().d_tpb);
        }
        if (unread() > 0) {
            state.waiter.input_arrived(d_sizes.is_burst(unread()));
        }
    } else if (d_plan.writer == side::host && state.where == side::device) {
        // Fewer and larger calls share the cost of a copy to the GPU.
        if (const auto time = d_sizes.time_to_gather(unread()); time.count() > 0) {
            input_waiter::gather(*d_buffer.mutex(), time);
        }
    }
}

// A reader waits for all that it sees, so it is shown one batch while the rest is still
// being written.
position edge_tuner::offer_input(size_t reader,
                                 block_thread& thread,
                                 position available,
                                 position last_call)
{
    const position history = thread.owner().history() - 1;
    const position shown = std::min(available, d_sizes.most_shown(history));
    if (shown <= history) {
        return shown;
    }
    const position least = stock::items_for_reader(thread.owner()) / 2 - history;
    return history +
           cut_for_trial(
               shown - history, least, last_call, d_readers[reader].last_trial, thread);
}

} // namespace gr::cuda
