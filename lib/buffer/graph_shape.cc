// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/graph_shape.h"

#include "buffer/buffer_state.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer_reader.h>

#include <map>
#include <set>

namespace gr::cuda {
namespace {

// By unique_id(). A top block's unconnected parts are found through their wiring.
std::map<long, block_sptr> blocks_around(const block_sptr& start)
{
    std::map<long, block_sptr> found;
    std::set<const wiring_batch*> wirings;
    std::vector<block_sptr> unvisited;
    const auto reach = [&](const block_sptr& block) {
        if (found.emplace(block->unique_id(), block).second) {
            unvisited.push_back(block);
        }
    };
    reach(start);
    while (!unvisited.empty()) {
        const auto detail = unvisited.back()->detail();
        unvisited.pop_back();
        for (int port = 0; port < detail->ninputs(); ++port) {
            reach(detail->input(port)->buffer()->link());
        }
        for (int port = 0; port < detail->noutputs(); ++port) {
            const buffer_sptr output = detail->output(port);
            for (size_t index = 0; index < output->nreaders(); ++index) {
                reach(output->reader(index)->link());
            }
            const buffer_state* state = buffer_state::of(*output);
            const wiring_batch* companions = state != nullptr && state->is_wired()
                                                 ? state->wired().companions.get()
                                                 : nullptr;
            if (companions != nullptr && wirings.insert(companions).second) {
                for (const block_sptr& writer : companions->running_writers()) {
                    reach(writer);
                }
            }
        }
    }
    return found;
}

} // namespace

graph_shape::graph_shape(const block_sptr& start)
{
    std::map<long, size_t> node_of;
    for (const auto& [id, block] : blocks_around(start)) {
        node_of[id] = nodes.size();
        nodes.push_back({ block,
                          block->detail(),
                          std::vector<input>(block->detail()->ninputs()),
                          {} });
    }
    for (size_t writer = 0; writer < nodes.size(); ++writer) {
        for (int port = 0; port < nodes[writer].detail->noutputs(); ++port) {
            const buffer_sptr output = nodes[writer].detail->output(port);
            buffer_state* const state = buffer_state::of(*output);
            const bool ours = state != nullptr && state->is_wired();
            link added{ output, ours ? state : nullptr,
                        writer, port,
                        {},     ours && state->plan().writer == side::host };
            for (const auto& each : attached_readers(*output)) {
                const size_t reader = node_of.at(each.owner->unique_id());
                added.readers.push_back({ reader, each.reader });
                added.has_host_ring |= ours && each.where == side::host;
                nodes[reader].inputs.at(each.port) = { links.size(), each.reader };
                nodes[reader].uses_rings |= ours;
            }
            nodes[writer].outputs.push_back(links.size());
            nodes[writer].uses_rings |= ours;
            links.push_back(std::move(added));
        }
    }
    // GNU Radio may strand a reader on a buffer that it has replaced. That block is
    // refused.
    for (node& each : nodes) {
        each.inputs.erase(
            std::remove_if(each.inputs.begin(),
                           each.inputs.end(),
                           [](const input& port) { return port.reader == nullptr; }),
            each.inputs.end());
    }
}

std::vector<size_t> graph_shape::writers_first() const
{
    std::vector<size_t> order;
    std::vector<size_t> inputs_to_come;
    for (const node& each : nodes) {
        if (each.inputs.empty()) {
            order.push_back(inputs_to_come.size());
        }
        inputs_to_come.push_back(each.inputs.size());
    }
    for (size_t next = 0; next < order.size(); ++next) {
        for (const size_t output : nodes[order[next]].outputs) {
            for (const reader& each : links[output].readers) {
                if (--inputs_to_come[each.node] == 0) {
                    order.push_back(each.node);
                }
            }
        }
    }
    return order;
}

std::string graph_shape::name_of(const link& edge) const
{
    constexpr size_t most_named = 2;
    std::string name =
        nodes[edge.writer].block->alias() + ":" + std::to_string(edge.port) + " ->";
    for (size_t index = 0; index < std::min(edge.readers.size(), most_named); ++index) {
        name +=
            (index == 0 ? " " : ", ") + nodes[edge.readers[index].node].block->alias();
    }
    if (edge.readers.size() > most_named) {
        name += " and " + std::to_string(edge.readers.size() - most_named) + " more";
    }
    return name;
}

} // namespace gr::cuda
