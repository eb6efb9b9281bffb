// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/backend_api.h"
#include "runtime/cores.h"

#include <algorithm>
#include <atomic>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace gr::cuda {

//! What one thread reads or writes at a time. It fits a core's cache, and fills the link.
constexpr size_t io_slot_bytes = 2 << 20;

//! For a file: each thread moves 3 to 5 GB/s, and some cores are left for the flowgraph.
inline unsigned threads_for_a_file()
{
    return std::clamp(allowed_cores().value_or(CPU_SETSIZE) * 3 / 4, 2, 12);
}

//! Threads that read or write for a block. It keeps the first exception of any.
class io_threads
{
public:
    io_threads() = default;
    io_threads(const io_threads&) = delete;
    io_threads& operator=(const io_threads&) = delete;
    ~io_threads() { join(); }

    void start(unsigned count, const std::function<void()>& work)
    {
        d_failure = nullptr;
        d_has_failed = d_should_end = false;
        while (d_threads.size() < count) {
            d_threads.emplace_back([this, work] {
                try {
                    active_backend().bind_thread();
                    work();
                } catch (...) {
                    const std::lock_guard lock(d_mutex);
                    d_failure = d_has_failed.exchange(true) ? d_failure
                                                            : std::current_exception();
                }
            });
        }
    }

    bool should_end() const { return d_should_end || d_has_failed; }
    bool has_failed() const { return d_has_failed; }

    //! Whatever they may be waiting for must have been ended.
    void join()
    {
        d_should_end = true;
        for (std::thread& each : std::exchange(d_threads, {})) {
            each.join();
        }
    }

    //! Throws the failure, once.
    void check()
    {
        const std::lock_guard lock(d_mutex);
        if (d_failure) {
            std::rethrow_exception(std::exchange(d_failure, nullptr));
        }
    }

private:
    std::vector<std::thread> d_threads;
    std::atomic<bool> d_should_end{ false };
    std::atomic<bool> d_has_failed{ false };
    std::mutex d_mutex;
    std::exception_ptr d_failure;
};

} // namespace gr::cuda
