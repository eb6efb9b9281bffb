// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/patience.h"

#include <sched.h>
#include <thread>
#include <unistd.h>

namespace gr::cuda {
namespace {

constexpr std::chrono::microseconds short_wait(300);
constexpr std::chrono::duration<double> longest_gather(0.005);

std::atomic<int> spinners{ 0 };

std::atomic<int>& most_spinners()
{
    static std::atomic<int> most = [] {
        cpu_set_t allowed;
        return sched_getaffinity(0, sizeof(allowed), &allowed) == 0
                   ? CPU_COUNT(&allowed) / 4
                   : 0;
    }();
    return most;
}

// The scheduler holds the mutex when it polls. A block that polls by itself may not.
template <class Wait>
void without(gr::thread::mutex& held, const Wait& wait)
{
    thread_local const pid_t this_thread = gettid();
    if (held.native_handle()->__data.__owner != this_thread) {
        return;
    }
    held.unlock();
    wait();
    // The writer holds it for a moment only: too short to sleep on.
    while (!held.try_lock()) {
        std::this_thread::yield();
    }
}

} // namespace

bool patience::has_spare_cores() { return most_spinners() > 0; }

int patience::exchange_most_spinners(int most) { return most_spinners().exchange(most); }

void patience::spin(gr::thread::mutex& held, const writer_progress& writer, position seen)
{
    const auto now = clock::now();
    if (!d_waiting_since) {
        d_waiting_since = now;
    }
    const bool due = writer.in_call || writer.queued > seen;
    if (!due && !d_last_wait_was_short) {
        return;
    }
    const auto deadline = (due ? now : *d_waiting_since) + short_wait;
    if (++spinners <= most_spinners()) {
        without(held, [&] {
            while (writer.readable <= seen && clock::now() < deadline) {
                std::this_thread::yield();
            }
        });
    }
    --spinners;
}

void patience::input_arrived()
{
    if (d_waiting_since) {
        d_last_wait_was_short = clock::now() < *d_waiting_since + short_wait;
        d_waiting_since.reset();
    }
}

void patience::gather(gr::thread::mutex& held, std::chrono::duration<double> time)
{
    without(held, [&] { std::this_thread::sleep_for(std::min(time, longest_gather)); });
}

} // namespace gr::cuda
