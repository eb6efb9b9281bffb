// SPDX-License-Identifier: GPL-3.0-or-later
#include "runtime/kernel_order.h"

#include "runtime/check.h"
#include "runtime/fork.h"
#include "runtime/log.h"

#include <condition_variable>
#include <deque>
#include <map>
#include <thread>
#include <unistd.h>

namespace gr::cuda {
namespace {

std::atomic<bool> compiles_at_once{ false };
std::atomic<bool> an_order_has_failed{ false };

// One thread compiles, for as long as there are orders.
class order_book
{
public:
    static order_book& instance()
    {
        static auto* const book = new order_book;
        return *book;
    }

    std::shared_ptr<kernel_order> find_or_add(const std::string& source)
    {
        const std::lock_guard lock(d_mutex);
        for (auto each = d_known.begin(); each != d_known.end();) {
            each = each->second.expired() ? d_known.erase(each) : std::next(each);
        }
        auto order = d_known[source].lock();
        if (!order) {
            d_known[source] = order = std::make_shared<kernel_order>(source);
        }
        return order;
    }

    void queue(const std::shared_ptr<kernel_order>& order)
    {
        const std::lock_guard lock(d_mutex);
        d_waiting.push_back(order);
        if (!d_is_working && !d_is_closed) {
            std::thread([this] { work(); }).detach();
            d_is_working = true;
        }
    }

    //! Waits for the kernel in hand, and compiles no more.
    void close()
    {
        if (!is_forked_child()) {
            std::unique_lock lock(d_mutex);
            d_is_closed = true;
            d_stopped.wait(lock, [this] { return !d_is_working; });
        }
    }

private:
    void work()
    {
        std::unique_lock lock(d_mutex);
        while (!d_waiting.empty() && !d_is_closed) {
            const std::weak_ptr<kernel_order> next = d_waiting.front();
            d_waiting.pop_front();
            lock.unlock();
            fulfil(next.lock());
            lock.lock();
        }
        d_is_working = false;
        d_stopped.notify_all();
    }

    static void fulfil(const std::shared_ptr<kernel_order>& order)
    {
        try {
            if (order) {
                order->compile();
            }
        } catch (const std::exception& cause) {
            if (!an_order_has_failed.exchange(true)) {
                module_log().warn(
                    "Blocks run unfused, which is slower but gives the same "
                    "samples. {:s}",
                    cause.what());
            }
        }
    }

    std::mutex d_mutex;
    std::condition_variable d_stopped;
    std::map<std::string, std::weak_ptr<kernel_order>> d_known;
    std::deque<std::weak_ptr<kernel_order>> d_waiting;
    bool d_is_working = false;
    bool d_is_closed = false;
};

// exit() must not destroy NVRTC's statics while it compiles. It makes some as it goes, so
// an exit handler of ours may come too late. But the exiting thread's thread_local
// objects go before all handlers, and that is nearly always the main thread.
struct closer_at_exit {
    ~closer_at_exit()
    {
        if (gettid() == getpid()) {
            order_book::instance().close();
        }
    }
};

[[maybe_unused]] const bool closes_at_exit = [] {
    thread_local const closer_at_exit closer;
    return true;
}();

} // namespace

std::shared_ptr<const kernel_order> kernel_order::place(const std::string& source)
{
    // For an exit() on any other thread. CUDA's handler is older, so it runs after this.
    static const int status = std::atexit([] { order_book::instance().close(); });
    if (status != 0) {
        throw error("atexit failed");
    }
    auto order = order_book::instance().find_or_add(source);
    if (compiles_at_once) {
        order->compile();
    } else {
        order_book::instance().queue(order);
    }
    return order;
}

bool kernel_order::exchange_at_once(bool at_once)
{
    return compiles_at_once.exchange(at_once);
}

bool kernel_order::is_at_once() { return compiles_at_once; }

bool kernel_order::any_has_failed() { return an_order_has_failed; }

void kernel_order::compile()
{
    const std::lock_guard lock(d_mutex);
    if (!d_is_ready) {
        d_kernel.emplace(d_source);
        d_is_ready = true;
    }
}

} // namespace gr::cuda
