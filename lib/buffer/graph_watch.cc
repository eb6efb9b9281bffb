// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/graph_watch.h"

#include "buffer/buffer_state.h"
#include "buffer/stock_sizing.h"
#include "runtime/check.h"
#include "runtime/failures.h"
#include "runtime/log.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer_reader.h>

namespace gr::cuda {
namespace {

using namespace std::chrono_literals;

constexpr auto look_period = 10ms;
constexpr auto period_per_edge = 50us; //!< so that a large flowgraph costs no more
constexpr auto deadlock_period = 1ms;
constexpr auto patience_with_no_room = 500ms;
constexpr auto patience_with_refusal = 2s;

struct buffer_access : gr::buffer {
    static constexpr auto calls_in_progress = &buffer_access::d_active_pointer_counter;
};

void keeping_failure(const run_figures& run, const std::function<void()>& step)
{
    try {
        step();
    } catch (const std::exception& cause) {
        keep_failure(run.blocks[0].id, "The watch on its flowgraph", cause);
    }
}

} // namespace

graph_watch::graph_watch(const graph_shape& shape,
                         run_figures& figures,
                         const ring_memory& budget)
    : d_shape(shape),
      d_figures(figures),
      d_spare(budget),
      d_delivery(shape),
      d_edge_looks(shape.links.size()),
      d_block_looks(shape.nodes.size())
{
    for (const auto& node : shape.nodes) {
        auto& block = d_blocks.emplace_back();
        block.outputs = node.outputs;
        for (const auto& input : node.inputs) {
            block.inputs.push_back(input.link);
        }
    }
    for (const auto& link : shape.links) {
        auto& edge = d_edges.emplace_back();
        edge.writer = link.writer;
        for (const auto& reader : link.readers) {
            edge.readers.push_back(reader.node);
        }
        edge.holders.reserve(edge.readers.size());
    }
    d_thread = std::thread([this] { keeping_failure(d_figures, [this] { watch(); }); });
}

graph_watch::~graph_watch()
{
    {
        const std::lock_guard lock(d_mutex);
        d_stopping = true;
    }
    d_stop_asked.notify_one();
    d_thread.join();
    keeping_failure(d_figures, [this] {
        look();
        end_sources_if_failed();
    });
}

void graph_watch::watch()
{
    const auto period = std::max<clock::duration>(
        look_period, period_per_edge * static_cast<int>(d_shape.links.size()));
    bool is_urgent = false;
    std::unique_lock lock(d_mutex);
    while (!d_stop_asked.wait_for(
        lock, is_urgent ? deadlock_period : period, [this] { return d_stopping; })) {
        look();
        is_urgent = resolve_deadlock();
        end_sources_if_failed();
    }
}

// A flowgraph ends from its sources on, so that the items before a failure still arrive.
void graph_watch::end_sources_if_failed()
{
    if (!d_figures.has_failed || std::exchange(d_has_ended_sources, true)) {
        return;
    }
    for (const auto& node : d_shape.nodes) {
        if (node.inputs.empty()) {
            // This message ends a source that produces nothing. Any other ends when its
            // output is full.
            node.block->system_handler(pmt::cons(pmt::mp("done"), pmt::mp(1L)));
            for (const size_t edge : node.outputs) {
                end_edge(edge);
            }
        }
    }
}

void graph_watch::look()
{
    for (block_look& block : d_block_looks) {
        block.items_before = std::exchange(block.items, 0);
        block.least_backlog = std::numeric_limits<position>::max();
        block.lacks_input = false;
    }
    for (deadlock::block_state& block : d_blocks) {
        block.has_plenty = true;
    }
    for (size_t edge = 0; edge < d_edges.size(); ++edge) {
        look_at_edge(edge);
    }
    for (size_t block = 0; block < d_blocks.size(); ++block) {
        look_at_block(block);
    }
    d_delivery.count(d_figures.edges);
    ++d_figures.looks;
    d_figures.seconds =
        std::chrono::duration<double>(clock::now() - d_figures.start).count();
}

void graph_watch::look_at_edge(size_t index)
{
    const graph_shape::link& link = d_shape.links[index];
    const graph_shape::node& writer = d_shape.nodes[link.writer];
    gr::buffer& buffer = *link.buffer;
    deadlock::edge_state& edge = d_edges[index];
    const gr::thread::scoped_lock lock(*buffer.mutex());
    const edge_run* run = link.state != nullptr ? link.state->run() : nullptr;
    const bool is_stock = buffer_state::of(buffer) == nullptr;

    const uint64_t written = buffer.nitems_written();
    d_block_looks[link.writer].items += written;
    d_figures.edges[index].bytes_written =
        static_cast<double>(written) * static_cast<double>(buffer.get_sizeof_item());
    if (writer.inputs.empty() && link.port == 0) {
        d_figures.blocks[link.writer].items = written;
    }

    const position usual_fill = run != nullptr ? run->fill() : buffer.bufsize();
    position most_backlog = 0;
    edge.holders.clear();
    for (const auto& reader : link.readers) {
        const uint64_t read = reader.source->nitems_read();
        d_block_looks[reader.node].items += read;
        if (d_shape.nodes[reader.node].inputs[0].reader == reader.source) {
            d_figures.blocks[reader.node].items = read;
        }
        const position in_stock = is_stock ? reader.source->items_available() : 0;
        const auto [backlog, counted, launcher] =
            run != nullptr ? run->backlog_of(*reader.source)
                           : edge_run::reader_backlog{ in_stock, in_stock, {} };
        block_look& seen = d_block_looks[reader.node];
        seen.least_backlog = std::min(seen.least_backlog, backlog);
        seen.lacks_input |= backlog < usual_fill / 4;
        d_blocks[reader.node].has_plenty &=
            run != nullptr && backlog >= run->stock_fill();
        if (counted > most_backlog) {
            most_backlog = counted;
            edge.holders.clear();
        }
        if (counted == most_backlog) {
            edge.holders.push_back(launcher.value_or(reader.node));
        }
    }
    const position least_space = stock::least_space(*writer.block);
    edge.is_full =
        !buffer.done() && (is_stock ? buffer.space_available() < least_space
                                    : run != nullptr && run->room() < least_space);
    d_edge_looks[index] = { buffer.done(),
                            buffer.*buffer_access::calls_in_progress > 0,
                            most_backlog < usual_fill * 3 / 4 };
}

void graph_watch::look_at_block(size_t index)
{
    using deadlock::activity;
    deadlock::block_state& block = d_blocks[index];
    block_look& seen = d_block_looks[index];
    block_figures& figures = d_figures.blocks[index];
    const auto all_of = [&](const std::vector<size_t>& edges, bool edge_look::*fact) {
        return std::all_of(edges.begin(), edges.end(), [&](size_t edge) {
            return d_edge_looks[edge].*fact;
        });
    };
    const auto on_all_ports = [&](bool edge_look::*fact) {
        return all_of(block.inputs, fact) && all_of(block.outputs, fact);
    };

    const uint64_t calls = figures.calls;
    const bool was_called = std::exchange(seen.calls, calls) != calls;
    if (seen.items != seen.items_before) {
        block.doing = activity::moving;
    } else if (!figures.is_timed) {
        const bool is_over =
            on_all_ports(&edge_look::is_done) && !on_all_ports(&edge_look::in_use);
        block.doing = is_over ? activity::finished : activity::pausing;
    } else if (figures.has_left) {
        block.doing = activity::finished;
    } else if (was_called) {
        block.doing = activity::pausing;
    } else {
        block.doing = figures.in_call ? activity::moving : activity::idle;
    }
    if (block.doing == activity::moving) {
        seen.answers = 0;
        seen.is_woken = false;
    }
    const position history = d_shape.nodes[index].block->history() - 1;
    const bool refuses_input = figures.is_timed && block.doing == activity::pausing &&
                               !block.inputs.empty() && seen.least_backlog > history;
    const bool is_in_a_long_call =
        block.doing == activity::moving && seen.items == seen.items_before;
    if (refuses_input) {
        seen.refusing_since = seen.refusing_since.value_or(clock::now());
        seen.has_refused_for_long =
            clock::now() - *seen.refusing_since > patience_with_refusal;
    } else if (!is_in_a_long_call) {
        seen.refusing_since.reset();
        seen.has_refused_for_long = false;
    }
    if (block.doing != activity::finished && !seen.lacks_input &&
        all_of(block.outputs, &edge_look::has_room)) {
        ++figures.looks_unhindered;
    }
}

bool graph_watch::resolve_deadlock()
{
    const auto is_still = [&](size_t block) {
        return d_blocks[block].doing != deadlock::activity::moving;
    };
    const auto refuses_input = [&](size_t block) {
        return d_block_looks[block].refusing_since.has_value();
    };
    // Under ordinary back pressure, the full edges lead to a block that moves. In a
    // deadlock they lead to a block that lacks input.
    const auto is_starved = [&](size_t block) {
        const auto& outputs = d_blocks[block].outputs;
        return is_still(block) &&
               std::none_of(outputs.begin(), outputs.end(), [&](size_t edge) {
                   return d_edges[edge].is_full;
               });
    };
    const bool is_possible =
        std::any_of(d_edges.begin(), d_edges.end(), [&](const auto& edge) {
            return edge.is_full && is_still(edge.writer) &&
                   std::any_of(edge.holders.begin(), edge.holders.end(), is_starved);
        });
    if (is_possible) {
        warn_of_long_refusal();
    }
    auto [blocks, edges] =
        is_possible ? deadlock::find(d_blocks, d_edges) : deadlock::cycles{};
    edges.erase(
        std::remove_if(edges.begin(),
                       edges.end(),
                       [&](size_t edge) { return d_shape.links[edge].state == nullptr; }),
        edges.end());
    // A deadlock among stock buffers would happen without gr-cuda too, and may be meant.
    const bool is_confirmed = !edges.empty() && wake_and_confirm(blocks);
    const auto now = clock::now();
    if (is_confirmed && make_room(edges)) {
        d_hopeless_since.reset();
        d_urgent_until = now + look_period;
    } else if (!is_confirmed ||
               std::any_of(blocks.begin(), blocks.end(), refuses_input)) {
        d_hopeless_since.reset();
    } else if (!d_hopeless_since) {
        d_hopeless_since = now;
    } else if (now - *d_hopeless_since > patience_with_no_room) {
        give_up(edges);
    }
    return now < d_urgent_until;
}

// Such a block may be a closed gate, so the flowgraph must not end. But where branches
// meet, it may as well wait for input that will never come.
void graph_watch::warn_of_long_refusal()
{
    const auto refuser =
        std::find_if(d_block_looks.begin(), d_block_looks.end(), [](const auto& seen) {
            return seen.has_refused_for_long;
        });
    const auto is_a_waiting_join = [](const deadlock::block_state& block) {
        return block.inputs.size() > 1 && block.doing != deadlock::activity::moving;
    };
    if (refuser != d_block_looks.end() &&
        std::any_of(d_blocks.begin(), d_blocks.end(), is_a_waiting_join) &&
        !std::exchange(d_has_warned, true)) {
        module_log().warn(
            "The flowgraph waits for {:s}, which has input and takes none. If it needs "
            "more, it should ask for that in forecast(), and branches that meet behind "
            "it must have the same rate.",
            d_figures.blocks[refuser - d_block_looks.begin()].name);
    }
}

// A block that seems idle may only be waiting for a core, or be in a long call. Its
// thread clears the flags that wake it before each look at its ports. So after two such
// answers it has had a whole look, and found nothing to do.
bool graph_watch::wake_and_confirm(const std::vector<size_t>& blocks)
{
    bool is_confirmed = true;
    for (const size_t block : blocks) {
        block_look& seen = d_block_looks[block];
        tpb_detail& alarm = d_shape.nodes[block].detail->d_tpb;
        if (seen.is_woken) {
            const gr::thread::scoped_lock lock(alarm.mutex);
            seen.is_woken = alarm.input_changed && alarm.output_changed;
            seen.answers += seen.is_woken ? 0 : 1;
        }
        if (seen.answers < 2 && !std::exchange(seen.is_woken, true)) {
            alarm.notify_msg();
            d_urgent_until = clock::now() + 3 * deadlock_period;
        }
        is_confirmed &= seen.answers >= 2;
    }
    return is_confirmed;
}

bool graph_watch::make_room(const std::vector<size_t>& edges)
{
    bool has_made_room = false;
    for (const size_t index : edges) {
        const graph_shape::link& link = d_shape.links[index];
        const gr::thread::scoped_lock lock(*link.buffer->mutex());
        edge_run* run = link.state->run();
        if (run != nullptr && run->hold_more(link.has_host_ring ? d_spare.host_bytes
                                                                : d_spare.device_bytes)) {
            has_made_room = true;
            wake_all_on(index);
        }
    }
    return has_made_room;
}

void graph_watch::give_up(const std::vector<size_t>& edges)
{
    const graph_shape::link& link = d_shape.links[edges[0]];
    const block_figures& writer = d_figures.blocks[link.writer];
    const bool feeds_a_chain =
        std::any_of(link.readers.begin(), link.readers.end(), [&](const auto& each) {
            return d_figures.blocks[each.node].is_fused;
        });
    keep_failure(
        writer.id,
        writer.name,
        error(
            "the flowgraph is stuck: the edge " + d_shape.name_of(link) +
            " is full, its ring can grow no further, and the blocks behind it need more "
            "input first. If branches meet there, check that they have the same rate. "
            "Else raise set_min_output_buffer() on " +
            writer.name +
            (feeds_a_chain ? ", or set [cuda_buffer] fuse = false." : ".")));
    d_figures.has_failed = true;
    std::for_each(edges.begin(), edges.end(), [this](size_t edge) { end_edge(edge); });
}

void graph_watch::end_edge(size_t index)
{
    d_shape.links[index].buffer->set_done(true);
    wake_all_on(index);
}

void graph_watch::wake_all_on(size_t index)
{
    const auto wake = [&](size_t block) {
        d_shape.nodes[block].detail->d_tpb.notify_msg();
        d_block_looks[block].answers = 0;
        d_block_looks[block].is_woken = true;
    };
    wake(d_edges[index].writer);
    std::for_each(d_edges[index].readers.begin(), d_edges[index].readers.end(), wake);
}

} // namespace gr::cuda
