// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/report.h>

#include "buffer/graph_run.h"
#include "runtime/arguments.h"
#include "runtime/failures.h"
#include "runtime/kernel_order.h"

#include <gnuradio/hier_block2.h>

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <set>
#include <sstream>

namespace gr::cuda {
namespace {

using table_row = std::vector<std::string>;

//! The first column is flush left, the others flush right.
std::string table_of(const std::vector<table_row>& rows)
{
    std::vector<size_t> widths(rows[0].size());
    for (const table_row& row : rows) {
        for (size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], row[column].size());
        }
    }
    std::string text;
    for (const table_row& row : rows) {
        text += fmt::format("{:<{}}", row[0], widths[0]);
        for (size_t column = 1; column < row.size(); ++column) {
            text += fmt::format("  {:>{}}", row[column], widths[column]);
        }
        text += "\n";
    }
    return text + "\n";
}

//! "1.23 M", or "-" for none.
std::string with_prefix(double value, const char* unit = "")
{
    if (value <= 0) {
        return "-";
    }
    const char* prefix = " kMGT";
    for (; value >= 999.5 && prefix[1] != '\0'; ++prefix) {
        value /= 1000;
    }
    const std::string suffix = (*prefix == ' ' ? "" : std::string(1, *prefix)) + unit;
    return fmt::format("{:.3g}{}{}", value, suffix.empty() ? "" : " ", suffix);
}

std::string percent(double share)
{
    return fmt::format("{:.0f}%", 100 * std::min(share, 1.0));
}

double gpu_seconds_of(const block_figures& block)
{
    return block.gpu_seconds_per_item * static_cast<double>(block.items);
}

double gpu_seconds_of(const run_figures& run)
{
    double total = 0;
    for (const block_figures& block : run.blocks) {
        total += gpu_seconds_of(block);
    }
    return total;
}

std::string advice_for_slow_thread(const block_figures& block)
{
    if (block.is_source) {
        return fmt::format(
            "the source {}, which the rest waits for: if it is a radio or "
            "otherwise paced the flowgraph keeps up, and else use a faster "
            "source or send narrower samples",
            block.name);
    }
    if (block.in_python) {
        return fmt::format("the Python code of {}: let its work() only queue CuPy calls, "
                           "with no loop over items and no wait for results",
                           block.name);
    }
    if (block.is_loop) {
        return fmt::format("the feedback loop {}: widen it, decimate before it, or keep "
                           "noise from it with a gating squelch",
                           block.name);
    }
    if (block.on_gpu) {
        return fmt::format("the thread of {}: unless it is meant to pace the stream, let "
                           "its work() only queue kernels",
                           block.name);
    }
    return fmt::format("the CPU block {}: unless it is meant to pace the stream, replace "
                       "it with a GPU block or decimate before it",
                       block.name);
}

// Each suspect is scored by the share of the time for which it is busy.
std::string bottleneck_of(const run_figures& run, double seconds)
{
    double highest = 0.25;
    std::string verdict = "no one block, but the passing of small calls between threads: "
                          "run for longer, lift any limits on calls and buffers, or use "
                          "fewer blocks";
    const auto suspect = [&](double score, const auto& advice) {
        if (score > highest) {
            highest = score;
            verdict = advice();
        }
    };
    const double gpu_seconds = gpu_seconds_of(run);
    const double gpu_busy = std::min(1.0, gpu_seconds / seconds);
    suspect(gpu_busy, [&] {
        const auto& heaviest = *std::max_element(
            run.blocks.begin(), run.blocks.end(), [](const auto& a, const auto& b) {
                return gpu_seconds_of(a) < gpu_seconds_of(b);
            });
        const double share = gpu_seconds_of(heaviest) / gpu_seconds;
        if (share < 0.1) {
            return std::string("the GPU, whose time is spread over many blocks: decimate "
                               "early, or remove what keeps them from being fused");
        }
        return fmt::format(
            "the GPU, where {} takes {} of the time: make that block's job "
            "smaller, or decimate before it",
            heaviest.name,
            percent(share));
    });
    for (const block_figures& block : run.blocks) {
        const auto advice = [&] { return advice_for_slow_thread(block); };
        // Behind a source that never waits, a block may be as busy and yet keep up.
        const double busy = block.seconds_in_calls / seconds;
        suspect(block.is_source && busy > 0.9 ? 3 : busy, advice);
        // A CPU block's time is measured whole. The GPU's is sampled, and may overshoot.
        if (!block.on_gpu && busy > 0.9) {
            suspect(1 + busy, advice);
        }
        // A block that is not timed, or that waits between calls, shows only by its
        // neighbours' waiting. That is weaker evidence.
        if (!block.is_timed || (block.is_source && !block.on_gpu)) {
            const double unhindered = static_cast<double>(block.looks_unhindered) /
                                      std::max(1.0, static_cast<double>(run.looks));
            suspect(0.7 * (unhindered - block.seconds_awaiting_gpu / seconds), advice);
        }
        if (!block.on_gpu) {
            suspect(block.seconds_awaiting_gpu / seconds * (1 - gpu_busy * gpu_busy),
                    [&] {
                        return fmt::format(
                            "the link between host and GPU, for which {} waits: "
                            "send narrower samples, or move more of the chain to "
                            "the GPU",
                            block.name);
                    });
        }
    }
    return "The bottleneck is " + verdict + ".";
}

std::string joins_of(const run_figures& run)
{
    std::vector<table_row> loops{ { "Loop", "Joins", "Unchecked" } };
    for (const block_figures& block : run.blocks) {
        if (block.joins > 0) {
            loops.push_back({ block.name,
                              std::to_string(block.joins),
                              std::to_string(block.unchecked_joins) });
        }
    }
    return loops.size() > 1 ? table_of(loops) : "";
}

std::string unfused_edges_of(const run_figures& run)
{
    if (kernel_order::any_has_failed()) {
        return "No kernel is fused, since NVRTC is absent or has failed: see the "
               "log.\n\n";
    }
    std::string text;
    for (const edge_figures& edge : run.edges) {
        if (!edge.why_not_fused.empty()) {
            text += fmt::format("Not fused: {}, as {}.\n", edge.name, edge.why_not_fused);
        }
    }
    return text.empty() ? text : text + "\n";
}

} // namespace

std::string describe(const run_figures& run, bool is_running)
{
    const double seconds = std::max(run.seconds.load(), 1e-9);
    const double gpu_seconds = gpu_seconds_of(run);

    std::vector<table_row> blocks{
        { "Block", "Side", "Items/s", "Mean call", "In calls", "GPU time", "Kernel" }
    };
    for (const block_figures& block : run.blocks) {
        const auto items = static_cast<double>(block.items);
        const auto calls = static_cast<double>(block.calls);
        blocks.push_back(
            { block.name,
              block.on_gpu ? "GPU" : "CPU",
              with_prefix(items / seconds),
              with_prefix(calls > 0 ? items / calls : 0),
              block.is_timed ? percent(block.seconds_in_calls / seconds) : "-",
              block.on_gpu && gpu_seconds > 0
                  ? percent(gpu_seconds_of(block) / gpu_seconds)
                  : "-",
              block.is_fused ? "fused" : "-" });
    }
    std::vector<table_row> edges{ { "Edge", "Device", "Host", "Link" } };
    for (const edge_figures& edge : run.edges) {
        edges.push_back(
            { edge.name,
              with_prefix(static_cast<double>(edge.device_bytes), "B"),
              with_prefix(static_cast<double>(edge.host_bytes), "B"),
              with_prefix(edge.crosses_link ? edge.bytes_written / seconds : 0, "B/s") });
    }
    return fmt::format(
               "A flowgraph that {} for {:.3f} s, with the GPU busy for {} of it.\n\n",
               is_running ? "has been running" : "ran",
               seconds,
               percent(gpu_seconds / seconds)) +
           table_of(blocks) + table_of(edges) + unfused_edges_of(run) + joins_of(run) +
           bottleneck_of(run, seconds);
}

std::string report()
{
    std::string text;
    for (const auto& [figures, is_running] : graph_run::running_or_last()) {
        text += (text.empty() ? "" : "\n\n") + describe(*figures, is_running);
    }
    return text.empty() ? "No flowgraph with a GPU block has run." : text;
}

void check_errors_of(const hier_block2_sptr& graph)
{
    require(graph != nullptr, "graph must not be null");
    // GNU Radio lists a hierarchy's blocks in no other public way. A line begins with an
    // id.
    std::istringstream lines(dot_graph(graph));
    std::set<long> ids;
    for (std::string line; std::getline(lines, line);) {
        if (long id = 0; std::istringstream(line) >> id) {
            ids.insert(id);
        }
    }
    throw_failures([&](long id) { return ids.count(id) != 0; });
}

} // namespace gr::cuda
