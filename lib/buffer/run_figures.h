// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

// What is known of one run of a flowgraph. It refers to no block, so it may outlive them.
namespace gr::cuda {

struct block_figures {
    std::string name;
    long id = 0;
    bool on_gpu = false;
    bool in_python = false; //!< known only of a GPU block
    bool is_loop = false;   //!< one of our feedback loops
    bool is_source = false;
    bool is_fused = false;
    bool is_timed = false; //!< it touches a cuda_buffer, whose hooks see its calls

    // From the block's own thread, if it is timed.
    std::atomic<uint64_t> calls{ 0 };
    std::atomic<bool> in_call{ false };
    std::atomic<bool> has_left{ false };
    std::atomic<double> seconds_in_calls{ 0 };
    std::atomic<double> seconds_awaiting_gpu{ 0 }; //!< its kernels and its copies
    std::atomic<double> horizon_seconds{ 0 };      //!< see call_cost
    std::atomic<double> gpu_seconds_per_item{ 0 };
    std::atomic<double> gpu_load{ 0 }; //!< of late, as a share of the time
    std::atomic<uint64_t> joins{ 0 };  //!< between a feedback loop's chunks
    std::atomic<uint64_t> unchecked_joins{ 0 };

    // From the watch.
    std::atomic<uint64_t> items{ 0 }; //!< on its first input, or a source's first output
    std::atomic<uint64_t> looks_unhindered{ 0 }; //!< it had input, and room for output
};

struct edge_figures {
    std::string name;
    bool crosses_link = false;
    std::string why_not_fused; //!< see fusion_plan
    std::atomic<size_t> device_bytes{ 0 };
    std::atomic<size_t> host_bytes{ 0 };
    std::atomic<double> bytes_written{ 0 };
    std::atomic<int64_t> items_delivered{ 0 }; //!< see delivery_counter
};

struct run_figures {
    run_figures(size_t block_count, size_t edge_count)
        : blocks(block_count), edges(edge_count)
    {
    }

    std::vector<block_figures> blocks;
    std::vector<edge_figures> edges;
    const std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
    std::atomic<double> seconds{ 0 }; //!< from the start until the watch's latest look
    std::atomic<uint64_t> looks{ 0 };
    std::atomic<bool> has_failed{ false };
};

//! The tables and the verdict that report() gives.
std::string describe(const run_figures& run, bool is_running);

} // namespace gr::cuda
