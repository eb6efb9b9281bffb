// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/input_waiter.h"

#include "runtime/cores.h"

#include <algorithm>
#include <thread>

namespace gr::cuda {
namespace {

constexpr std::chrono::microseconds short_wait(300);
constexpr std::chrono::milliseconds longest_foreseen_wait(2);
constexpr std::chrono::duration<double> longest_gather(0.005);

std::atomic<int> spinners{ 0 };

std::atomic<int>& most_spinners()
{
    static std::atomic<int> most = allowed_cores().value_or(0) / 4;
    return most;
}

template <class Wait>
void without(gr::thread::mutex& held, const Wait& wait)
{
    held.unlock();
    wait();
    // The writer holds the mutex for a moment only, which is too short to sleep on.
    while (!held.try_lock()) {
        std::this_thread::yield();
    }
}

// Sleeps as the scheduler would, so that input, a message or a neighbour's end wakes it.
bool is_woken_within(std::chrono::nanoseconds time, tpb_detail& alarm)
{
    const boost::this_thread::disable_interruption must_lock_the_buffer_again;
    gr::thread::scoped_lock lock(alarm.mutex);
    const boost::posix_time::microseconds most(static_cast<int64_t>(time.count() / 1000));
    return alarm.input_cond.timed_wait(lock, most, [&] { return alarm.input_changed; });
}

} // namespace

bool input_waiter::has_spare_cores() { return most_spinners() > 0; }

int input_waiter::exchange_most_spinners(int most)
{
    return most_spinners().exchange(most);
}

input_waiter::span input_waiter::expected() const
{
    const auto since = *d_waiting_since;
    if (d_waits[0] < short_wait) {
        return { since, since + short_wait };
    }
    if (!d_in_bursts) {
        return {};
    }
    auto waits = d_waits;
    std::sort(waits.begin(), waits.end());
    const auto usual = waits[1];
    const bool alike = std::min(usual - waits[0], waits[2] - usual) < short_wait / 2;
    if (!alike || usual > longest_foreseen_wait) {
        return {};
    }
    return { since + usual - short_wait, since + usual + short_wait / 2 };
}

void input_waiter::spin(gr::thread::mutex& held,
                        const writer_progress& writer,
                        position seen,
                        tpb_detail& alarm)
{
    const auto now = clock::now();
    if (!d_waiting_since) {
        d_waiting_since = now;
    }
    const bool due = writer.in_call || writer.queued > seen;
    const span likely = due ? span{ now, now + short_wait } : expected();
    if (now >= likely.to || !has_spare_cores()) {
        return;
    }
    without(held, [&] {
        if (now < likely.from && is_woken_within(likely.from - now, alarm)) {
            return; // the scheduler polls again at once
        }
        if (++spinners <= most_spinners()) {
            while (writer.readable <= seen && clock::now() < likely.to) {
                std::this_thread::yield();
            }
        }
        --spinners;
    });
}

void input_waiter::input_arrived(bool is_burst)
{
    if (d_waiting_since) {
        d_in_bursts = is_burst;
        d_waits = { clock::now() - *d_waiting_since, d_waits[0], d_waits[1] };
        d_waiting_since.reset();
    }
}

void input_waiter::gather(gr::thread::mutex& held, std::chrono::duration<double> time)
{
    without(held, [&] { std::this_thread::sleep_for(std::min(time, longest_gather)); });
}

} // namespace gr::cuda
