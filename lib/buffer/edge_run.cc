// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/edge_run.h"

#include "buffer/mutex_owner.h"
#include "buffer/ring_reading.h"
#include "buffer/stock_sizing.h"
#include "buffer/wake.h"
#include "buffer/wiring.h"
#include "runtime/check.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer_reader.h>

#include <climits>

namespace gr::cuda {
namespace {

constexpr std::chrono::milliseconds longest_debt{ 100 };

} // namespace

edge_run::edge_run(gr::buffer& buffer,
                   edge& rings,
                   const ring_plan& plan,
                   graph_run& graph)
    : d_buffer(buffer),
      d_edge(rings),
      d_graph(graph),
      d_figures(graph.figures_of(buffer)),
      d_writer(*buffer.link()->detail()),
      d_growth(rings,
               plan.item_size,
               { graph.share_of(buffer), plan.largest_bytes(rings.rings().has_host()) }),
      d_tuner(buffer,
              plan,
              d_growth,
              graph,
              rings.rings().has_host(),
              graph.fusion().allowance_of(graph.link_of(buffer))),
      d_stock_fill(plan.least_fill)
{
    rings.restart(written());
    const position size = buffer.bufsize();
    for (const auto& each : attached_readers(buffer)) {
        const position start =
            written() - (written() % size - each.reader->get_read_index() + size) % size;
        const auto hold = graph.fusion().hold_for(*each.reader);
        const auto reads_done =
            hold ? std::shared_ptr<event_log>(hold, &hold->reads_done) : nullptr;
        const bool needs_recipe =
            rings.recipes() == nullptr && graph.figures_of(*each.owner).is_fused;
        d_ports.push_back(
            { each.owner.get(),
              each.port,
              each.reader,
              &rings.add_reader(each.where, start, reads_done),
              start - static_cast<position>(each.reader->nitems_read()),
              start,
              start,
              hold,
              needs_recipe ? std::make_unique<recipe_list>(std::make_shared<ring_reading>(
                                 rings, plan.item_size, hold))
                           : nullptr,
              start });
    }
    std::sort(d_ports.begin(), d_ports.end(), [](const port& a, const port& b) {
        return a.number < b.number;
    });
    for (const port& reader : d_ports) {
        d_tuner.add_reader(*reader.owner, reader.ordering->where());
    }
    note_ring_sizes();
}

void edge_run::note_ring_sizes()
{
    d_figures.device_bytes = d_edge.bytes(side::device);
    d_figures.host_bytes = d_edge.bytes(side::host);
}

position edge_run::port::place() const
{
    return origin + static_cast<position>(source->nitems_read());
}

position edge_run::port::kept() const
{
    return hold ? std::clamp(hold->oldest_item(), start, released) : released;
}

position edge_run::port::counted() const
{
    return hold ? std::min(released, kept() + hold->allowance) : released;
}

position edge_run::oldest(position (port::*item)() const) const
{
    position least = written();
    for (const port& reader : d_ports) {
        least = std::min(least, (reader.*item)());
    }
    return least;
}

position edge_run::bytes_before(position item) const
{
    return item * static_cast<position>(d_buffer.get_sizeof_item());
}

position edge_run::oldest_tagged_item() const
{
    position least = written();
    for (const port& reader : d_ports) { // a reader finds tags by its own count of items
        least = std::min(least, reader.released - reader.origin - reader.last_call);
    }
    return std::max<position>(0, least - stock_fill());
}

edge_run::reader_backlog edge_run::backlog_of(const buffer_reader& source) const
{
    const auto reader =
        std::find_if(d_ports.begin(), d_ports.end(), [&](const port& each) {
            return each.source == &source;
        });
    const position counted = reader->counted();
    return { written() - reader->released,
             written() - counted,
             counted < reader->released ? std::optional(reader->hold->launcher)
                                        : std::nullopt };
}

// More would overwrite items that a reader holds, or make GNU Radio's indices meet, which
// it reads as an empty buffer.
position edge_run::safe_space() const
{
    const position size = std::min<position>(d_growth.capacity(), d_buffer.bufsize());
    return std::max<position>(0, size - 1 - (written() - oldest(&port::kept)));
}

int edge_run::grant(block_thread& writer, size_t tags)
{
    writer.calls().between_calls();
    if (d_buffer.done() && d_graph.figures().has_failed) {
        return 0; // end a slow stream now, not when it has filled the edge
    }
    const auto tagged_items = static_cast<double>(written() - oldest_tagged_item());
    const position offer =
        d_tuner.offer_space(writer,
                            { written(),
                              drained(),
                              (tagged_items + 1) / (static_cast<double>(tags) + 1e-9) });
    position space = std::clamp<position>(offer, 0, safe_space());

    // forecast() multiplies by the decimation in an int.
    const double forecast_limit = writer.owner().relative_rate() * (INT_MAX / 2.0);
    if (static_cast<double>(space) > forecast_limit) {
        space = std::clamp(stock::smallest_call(writer.owner()),
                           static_cast<position>(forecast_limit),
                           space);
    }
    d_granted_end = written() + space;
    d_granted_span = d_granted_end - oldest(&port::kept);
    return static_cast<int>(space);
}

void* edge_run::write_pointer(block_thread& writer)
{
    if (auto larger = d_growth.take()) {
        writer.finish_work();
        d_edge.move_to(std::move(*larger));
        note_ring_sizes();
    }
    if (d_granted_span > d_edge.rings().capacity()) {
        throw error(
            "the edge " + d_figures.name +
            " has promised more than its rings hold. This is a fault in gr-cuda.");
    }
    if (d_edge.writer_side() == side::device) {
        d_tuner.wake_readers_early(); // its work() only launches
    }
    if (fused_block* chain = writer.fusion()) {
        chain->set_output(d_edge.recipes(), bytes_before(written()));
    }
    d_edge.before_write(d_granted_end, writer.waits());
    return d_edge.rings().address(d_edge.writer_side(), written());
}

void edge_run::publish(int items, block_thread& writer)
{
    timeline_mark writes_done;
    if (d_edge.writer_side() == side::host) {
        writer.finish_stream();
        d_tuner.wake_readers_early();
    } else {
        writes_done = writer.end_of_work();
    }
    d_edge.after_write(written(), written() + items, writes_done);
    d_tuner.note_written(items, written() + items);
    writer.calls().note_port(items, d_granted_end - written());
}

std::optional<unsigned> edge_run::poll(block_thread& thread, unsigned read_index)
{
    const gr::block& owner = thread.owner();
    if (is_written_by(thread)) {
        return std::nullopt;
    }
    if (!is_held_here(*d_buffer.mutex())) {
        return still_shown(owner, read_index);
    }
    const position needs = stock::items_for_reader(owner);
    d_stock_fill = std::max(d_stock_fill, needs);
    bool writer_may_proceed = d_tuner.raise_reader_needs(needs);
    port* asking = nullptr;
    for (port& reader : d_ports) {
        if (reader.owner == &owner) {
            writer_may_proceed |= release(reader, thread);
            reader.awaits_pointer = true;
            asking = reader.source->get_read_index() == read_index ? &reader : asking;
        }
    }
    thread.calls().between_calls();
    if (writer_may_proceed) {
        wake_for_space(d_writer);
    }
    if (asking == nullptr) {
        return std::nullopt;
    }
    const size_t number = asking - d_ports.data();
    if (thread.detail().ninputs() == 1 && !d_buffer.done()) {
        d_tuner.await_input(number, thread, asking->released + owner.history() - 1);
    }

    // The end of a stream is shown whole: the scheduler ends a block whose input is done,
    // if what it sees is too little for a call.
    const position available = std::max<position>(0, written() - asking->place());
    const position shown =
        d_buffer.done()
            ? available
            : std::clamp<position>(
                  d_tuner.offer_input(number, thread, available, asking->last_call),
                  0,
                  available);
    for (port& reader : d_ports) {
        if (reader.owner == &owner && reader.source->get_read_index() == read_index) {
            reader.shown_end =
                std::max(reader.shown_end, std::min(written(), reader.place() + shown));
        }
    }
    return static_cast<unsigned>(shown);
}

// For a block that asks by itself. It may have consumed items that its kernels have yet
// to read, so nothing is released, and it is shown no more than the scheduler was.
std::optional<unsigned> edge_run::still_shown(const gr::block& owner,
                                              unsigned read_index) const
{
    for (const port& reader : d_ports) {
        if (reader.owner == &owner && reader.source->get_read_index() == read_index) {
            return std::max<position>(0, reader.shown_end - reader.place());
        }
    }
    return std::nullopt;
}

// Up to GNU Radio 3.10.6, a selector consumes items from its idle inputs that have not
// been written yet. Those items are skipped as they come, which keeps its inputs in step.
// But if it switches to an input that owes items, it may wait for ever. So a debt that
// has not changed for longest_debt is forgotten.
bool edge_run::release(port& reader, block_thread& thread)
{
    if (reader.place() > written()) {
        const auto now = clock::now();
        if (reader.place() != std::exchange(reader.overdrawn_to, reader.place())) {
            reader.last_overdrawn = now;
        } else if (now - reader.last_overdrawn > longest_debt) {
            reader.origin -= reader.place() - written();
        }
    }
    const position end = std::min(reader.place(), written());
    if (end == reader.released) {
        return false;
    }
    if (reader.ordering->where() == side::host) {
        thread.finish_stream();
    } else if (!reader.hold) {
        reader.ordering->after_read(end, thread.end_of_work());
    }
    if (recipe_list* recipes = d_edge.recipes()) {
        if (thread.fusion()->launches()) {
            ring_reading::release_before(*recipes->at(bytes_before(end)).made_by,
                                         bytes_before(end),
                                         thread.end_of_work());
        }
        recipes->drop_before(bytes_before(end));
    }
    reader.last_call = end - reader.released;
    const position history = thread.owner().history() - 1;
    thread.calls().note_port(reader.last_call,
                             reader.shown_end - reader.released - history);
    reader.released = end;
    return true;
}

const void* edge_run::read_pointer(block_thread& thread, unsigned read_index)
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
    if (fused_block* chain = thread.fusion()) {
        chain->set_input(asking->number,
                         asking->as_recipe ? *asking->as_recipe : *d_edge.recipes(),
                         bytes_before(asking->place()));
    }
    d_edge.before_read(*asking->ordering, asking->shown_end, thread.waits());
    return d_edge.rings().address(asking->ordering->where(), asking->place());
}

} // namespace gr::cuda
