// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/cuda_error.h>
#include <gnuradio/top_block.h>

#include <atomic>
#include <csignal>
#include <functional>
#include <future>
#include <iostream>
#include <unistd.h>

namespace gr::cuda::apps {

inline std::atomic<bool> interrupted{ false };

inline void stop_on_signals()
{
    for (const int number : { SIGINT, SIGTERM }) {
        if (std::signal(number, [](int) { interrupted = true; }) == SIG_ERR) {
            throw std::system_error(errno, std::generic_category(), "signal");
        }
    }
}

/*!
 * Waits for a started \p graph, and stops it on a signal or once \p is_unwanted.
 * Meanwhile it shows \p progress: as one line that is rewritten on a terminal, and
 * elsewhere as a line a second.
 */
inline void supervise(
    top_block& graph,
    const std::function<std::string()>& progress,
    const std::function<bool()>& is_unwanted = [] { return false; })
{
    using namespace std::chrono_literals;
    using clock = std::chrono::steady_clock;
    const bool terminal = isatty(STDERR_FILENO) != 0;
    const char* erase = terminal ? "\r\033[K" : "";
    const auto finished = std::async(std::launch::async, [&] { graph.wait(); });
    auto next = clock::now() + 100ms;
    while (finished.wait_for(20ms) != std::future_status::ready) {
        if (interrupted || is_unwanted()) {
            graph.stop();
        }
        try {
            if (clock::now() >= next) {
                next = clock::now() + (terminal ? 100ms : 1000ms);
                std::cerr << erase + progress() + (terminal ? "" : "\n");
            }
        } catch (const error&) { // the graph ends of it too, and reports it
        }
    }
    std::cerr << erase;
}

} // namespace gr::cuda::apps
