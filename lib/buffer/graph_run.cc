// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/graph_run.h"

#include "buffer/buffer_state.h"
#include "buffer/graph_watch.h"
#include "buffer/ring_budget.h"
#include "runtime/failures.h"
#include "runtime/log.h"

#include <gnuradio/block_detail.h>

#include <thread>

namespace gr::cuda {

//! Who has come and gone in one run. The registry's mutex guards all but the figures.
struct run_roster {
    enum class status { to_come, present, finished, stopped };

    struct member {
        std::weak_ptr<block_detail> detail;
        size_t connections = 0;
        status now = status::to_come;
    };

    run_roster(const graph_shape& shape, const block_sptr& first);

    //! Whether the threads that are yet to come will find what the others have left.
    bool awaits_latecomers() const;
    bool expects(const gr::block& block) const;

    //! Whether an unlock() has changed the connections, which may be its only trace. Only
    //! the flowgraph's own threads may ask, as no unlock() can run while they do.
    bool has_been_rewired() const;

    const std::shared_ptr<run_figures> figures;
    const std::weak_ptr<gr::block> first_block;
    const settings chosen = read_settings();
    const ring_memory budget = ring_budget(free_ring_memory());
    const fusion_plan fusion;
    std::unordered_map<long, member> members; //!< by unique_id()
    std::weak_ptr<graph_run> run;
    int runs = 0; //!< counting one that is being destroyed
};

namespace {

// However cheap its blocks, a flowgraph pays about 30 µs an edge for a round of calls.
constexpr std::chrono::duration<double> horizon_per_edge{ 0.0005 };

// With calls of the stock size, a stream would take a minute to cross 1000 blocks twice.
constexpr int rings_per_head_start = 32;

constexpr size_t least_spinning_threads = 32;

size_t connections_of(block_detail& detail)
{
    size_t count = 0;
    for (int port = 0; port < detail.ninputs(); ++port) {
        count += detail.input(port) ? 1 : 0;
    }
    for (int port = 0; port < detail.noutputs(); ++port) {
        count += detail.output(port)->nreaders();
    }
    return count;
}

struct run_registry {
    std::mutex mutex;
    std::vector<std::shared_ptr<run_roster>> open;
    std::shared_ptr<const run_figures> last;
};

run_registry& registry()
{
    static auto* const instance = new run_registry; // outlives every block thread
    return *instance;
}

} // namespace

run_roster::run_roster(const graph_shape& shape, const block_sptr& first)
    : figures(std::make_shared<run_figures>(shape.nodes.size(), shape.links.size())),
      first_block(first),
      fusion(shape, chosen.fuse)
{
    for (size_t index = 0; index < shape.nodes.size(); ++index) {
        const auto& node = shape.nodes[index];
        block_figures& block = figures->blocks[index];
        block.name = node.block->alias();
        block.id = node.block->unique_id();
        block.on_gpu = is_device_block(*node.block);
        block.is_loop = dynamic_cast<gains_from_long_calls*>(node.block.get()) != nullptr;
        block.in_python = dynamic_cast<runs_python*>(node.block.get()) != nullptr;
        block.is_source = node.inputs.empty();
        block.is_fused = fusion.fused_nodes[index];
        block.is_timed = node.uses_rings;
        if (node.uses_rings) {
            members[block.id] = { node.detail, connections_of(*node.detail) };
        }
    }
    for (size_t index = 0; index < shape.links.size(); ++index) {
        const auto& link = shape.links[index];
        edge_figures& edge = figures->edges[index];
        edge.name = shape.name_of(link);
        edge.crosses_link = link.has_host_ring;
        edge.why_not_fused = fusion.links[index].refusal;
        if (link.state == nullptr) {
            edge.host_bytes = link.buffer->bufsize() * link.buffer->get_sizeof_item();
        }
    }
}

bool run_roster::awaits_latecomers() const
{
    bool awaits = false;
    for (const auto& [id, each] : members) {
        // start() gives a block a new detail, and unlock() clears its done flag.
        const auto detail = each.detail.lock();
        if (!detail || each.now == status::stopped ||
            (each.now == status::finished && !detail->done())) {
            return false;
        }
        awaits |= each.now == status::to_come;
    }
    return awaits && !first_block.expired();
}

bool run_roster::expects(const gr::block& block) const
{
    const auto found = members.find(block.unique_id());
    return found != members.end() && found->second.now == status::to_come &&
           found->second.detail.lock() == block.detail();
}

bool run_roster::has_been_rewired() const
{
    return std::any_of(members.begin(), members.end(), [](const auto& each) {
        const auto detail = each.second.detail.lock();
        return !detail || connections_of(*detail) != each.second.connections;
    });
}

std::shared_ptr<graph_run> graph_run::enter(const block_sptr& block)
{
    auto& [mutex, open, last] = registry();
    const std::lock_guard lock(mutex);
    const auto is_over = [&](const auto& each) {
        return each->runs == 0 && (!each->awaits_latecomers() ||
                                   (each->expects(*block) && each->has_been_rewired()));
    };
    open.erase(std::remove_if(open.begin(), open.end(), is_over), open.end());
    const auto found = std::find_if(open.begin(), open.end(), [&](const auto& each) {
        return each->expects(*block);
    });
    auto roster = found != open.end() ? *found : nullptr;
    auto run = roster ? roster->run.lock() : nullptr;
    if (!run) {
        graph_shape shape(roster ? block_sptr(roster->first_block) : block);
        if (!roster) {
            roster = open.emplace_back(std::make_shared<run_roster>(shape, block));
        }
        roster->run = run = std::make_shared<graph_run>(std::move(shape), roster);
        ++roster->runs;
    }
    roster->members[block->unique_id()].now = run_roster::status::present;
    return run;
}

void graph_run::let_go_of_rings(const gr::block& launcher) const
{
    for (const auto& [reader, hold] : fusion().holds) {
        if (hold->launcher == d_node_of.at(&launcher)) {
            hold->let_go();
        }
    }
}

bool graph_run::have_all_sinks_ended() const
{
    return std::all_of(d_shape.nodes.begin(), d_shape.nodes.end(), [](const auto& node) {
        return !node.outputs.empty() || node.detail->done();
    });
}

void graph_run::leave(const gr::block& block, bool finished)
{
    figures_of(block).has_left = true;
    const std::lock_guard lock(registry().mutex);
    d_roster->members[block.unique_id()].now =
        finished ? run_roster::status::finished : run_roster::status::stopped;
}

graph_run::graph_run(graph_shape shape, std::shared_ptr<run_roster> roster)
    : d_shape(std::move(shape)),
      d_roster(std::move(roster)),
      d_shares(ring_shares(d_shape, d_roster->fusion, d_roster->budget)),
      d_spins(d_roster->chosen.gpu_busy_wait &&
              d_roster->members.size() <=
                  std::max<size_t>(least_spinning_threads,
                                   std::thread::hardware_concurrency()))
{
    for (const auto& node : d_shape.nodes) {
        d_node_of.emplace(node.block.get(), d_node_of.size());
        d_timelines.push_back(
            is_device_block(*node.block)
                ? std::make_unique<timeline>(timeline::awaited_by::streams, d_spins)
                : nullptr);
    }
    int rings = 0;
    for (const auto& link : d_shape.links) {
        d_link_of.emplace(link.buffer.get(), d_link_of.size());
        rings += link.state != nullptr ? 1 : 0;
    }
    d_horizon = std::max(fill_limit::usual_horizon, rings * horizon_per_edge);
    d_head_start = rings / rings_per_head_start;
    d_watch = std::make_unique<graph_watch>(d_shape, figures(), d_roster->budget);
}

graph_run::~graph_run()
{
    d_watch.reset();
    const auto& blocks = figures().blocks;
    const bool did_anything =
        std::any_of(blocks.begin(), blocks.end(), [](const block_figures& each) {
            return each.calls > 0;
        });
    {
        const std::lock_guard lock(registry().mutex);
        if (did_anything) {
            registry().last = d_roster->figures;
        }
        if (--d_roster->runs > 0 || d_roster->awaits_latecomers()) {
            return;
        }
        d_roster->members.clear(); // so that it expects nobody
    }
    try {
        for (const auto& link : d_shape.links) {
            if (link.state != nullptr) {
                link.state->free_rings();
            }
        }
        if (d_roster->chosen.report && did_anything) {
            module_log().info("{:s}", describe(figures(), false));
        }
    } catch (const std::exception& cause) {
        module_log().warn("Clearing up after a flowgraph failed: {:s}", cause.what());
    }
}

void graph_run::fail(long block_id)
{
    const std::lock_guard lock(registry().mutex);
    for (const auto& roster : registry().open) {
        if (roster->runs > 0 && roster->members.count(block_id) != 0) {
            roster->figures->has_failed = true;
        }
    }
}

std::vector<graph_run::listing> graph_run::running_or_last()
{
    const std::lock_guard lock(registry().mutex);
    std::vector<listing> found;
    for (const auto& roster : registry().open) {
        if (roster->runs > 0) {
            found.push_back({ roster->figures, true });
        }
    }
    if (found.empty() && registry().last) {
        found.push_back({ registry().last, false });
    }
    return found;
}

run_figures& graph_run::figures() const { return *d_roster->figures; }

block_figures& graph_run::figures_of(const gr::block& block) const
{
    return figures().blocks.at(d_node_of.at(&block));
}

edge_figures& graph_run::figures_of(const gr::buffer& buffer) const
{
    return figures().edges.at(d_link_of.at(&buffer));
}

timeline* graph_run::timeline_of(const gr::block& block) const
{
    return d_timelines[d_node_of.at(&block)].get();
}

const graph_shape::link& graph_run::link_of(const gr::buffer& buffer) const
{
    return d_shape.links[d_link_of.at(&buffer)];
}

const fusion_plan& graph_run::fusion() const { return d_roster->fusion; }

bool graph_run::is_fused(const gr::buffer& buffer) const
{
    return fusion().links[d_link_of.at(&buffer)].is_fused;
}

size_t graph_run::share_of(const gr::buffer& buffer) const
{
    return d_shares[d_link_of.at(&buffer)];
}

void graph_run::wait_for_all_blocks(mark_waiter& stream) const
{
    for (const auto& line : d_timelines) {
        if (line) {
            stream.wait_for(line->newest());
        }
    }
}

void graph_run::make_all_blocks_wait_for(timeline_mark timed_call)
{
    const std::lock_guard lock(d_timed_call_mutex);
    d_timed_call = timed_call;
}

void graph_run::wait_for_timed_call(mark_waiter& stream)
{
    std::unique_lock lock(d_timed_call_mutex);
    const timeline_mark timed_call = d_timed_call;
    lock.unlock();
    stream.wait_for(timed_call);
}

void report_failure(const gr::basic_block& block, const std::exception& cause)
{
    keep_failure(block.unique_id(), block.alias(), cause);
    graph_run::fail(block.unique_id());
}

} // namespace gr::cuda
