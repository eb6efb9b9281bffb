// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/block_thread.h"

#include "runtime/check.h"
#include "runtime/failures.h"
#include "runtime/fork.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/cuda/cuda_buffer.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <set>

namespace gr::cuda {
namespace {

thread_local std::unique_ptr<block_thread> this_thread;
thread_local std::shared_ptr<failure> failure_before_claim; // as in a block's start()

bool touches_a_ring(block_detail& detail)
{
    const auto is_cuda_buffer = [](const buffer_sptr& each) {
        return dynamic_cast<cuda_buffer*>(each.get()) != nullptr;
    };
    bool touches = false;
    for (int port = 0; port < detail.ninputs(); ++port) {
        touches |= is_cuda_buffer(detail.input(port)->buffer());
    }
    for (int port = 0; port < detail.noutputs(); ++port) {
        touches |= is_cuda_buffer(detail.output(port));
    }
    return touches;
}

// Stops the threads that still run at exit() before CUDA is torn down under them.
class live_threads
{
public:
    static live_threads& instance()
    {
        static auto* const threads = new live_threads;
        return *threads;
    }

    bool exiting() const { return d_exiting; }

    void add(block_detail& thread)
    {
        const std::lock_guard lock(d_mutex);
        d_threads.insert(&thread);
    }

    void remove(block_detail& thread)
    {
        const std::lock_guard lock(d_mutex);
        d_threads.erase(&thread);
        d_removed.notify_all();
    }

private:
    live_threads()
    {
        active_backend(); // CUDA registers its handler first, so ours runs before it
        if (std::atexit([] { instance().stop_all(); }) != 0) {
            throw error("atexit failed");
        }
    }

    void stop_all()
    {
        if (is_forked_child()) {
            return;
        }
        std::unique_lock lock(d_mutex);
        d_exiting = true;
        for (auto* thread : d_threads) {
            thread->d_tpb.notify_msg();
        }
        d_removed.wait_for(
            lock, std::chrono::seconds(1), [&] { return d_threads.empty(); });
    }

    std::mutex d_mutex;
    std::condition_variable d_removed;
    std::set<block_detail*> d_threads;
    std::atomic<bool> d_exiting{ false };
};

} // namespace

bool has_device_port(const io_signature& signature)
{
    const auto types = signature.stream_buffer_types();
    return std::any_of(types.begin(), types.end(), [](buffer_type each) {
        return each == cuda_buffer::type;
    });
}

bool is_device_block(const gr::block& block)
{
    return has_device_port(*block.input_signature()) ||
           has_device_port(*block.output_signature());
}

block_thread* block_thread::current() { return this_thread.get(); }

block_thread& block_thread::claim(const block_sptr& owner)
{
    if (!this_thread) {
        this_thread = std::make_unique<block_thread>(owner);
    }
    return *this_thread;
}

void block_thread::report_from_here(const std::exception& cause)
{
    if (this_thread) {
        this_thread->report(cause);
    } else {
        failure_before_claim = keep_failure(unknown_block, "A GPU block", cause);
    }
}

void block_thread::report_from(const gr::block& owner, const std::exception& cause)
{
    if (this_thread) {
        this_thread->report(cause);
    } else {
        failure_before_claim = keep_failure(owner.unique_id(), owner.alias(), cause);
    }
}

block_thread::block_thread(block_sptr owner)
    : d_owner(std::move(owner)),
      d_detail(d_owner->detail()),
      d_name(d_owner->alias()),
      d_blamed(d_name),
      d_idle(!is_device_block(*d_owner))
{
    live_threads::instance().add(*d_detail);
    if (failure_before_claim) {
        assign_failure(*failure_before_claim, d_owner->unique_id());
        d_failed = true;
    }
    attempt([this] {
        if (touches_a_ring(*d_detail)) {
            d_graph = graph_run::enter(d_owner);
            d_timeline = d_graph->timeline_of(*d_owner);
            d_calls.emplace(*d_graph, *d_owner);
            if (d_graph->figures_of(*d_owner).is_fused) {
                d_fusion.emplace(d_detail->ninputs());
            }
            if (d_failed) {
                d_graph->figures().has_failed = true;
            }
        }
    });
}

block_thread::~block_thread()
{
    if (d_call_open && !d_detail->done()) {
        attempt([] {
            throw error("work() ended between wait_for_work() and mark_work_done(), by "
                        "the exception logged above.");
        });
    }
    if (!d_idle) {
        // This waits for the whole device, since a foreign block's stop() may have
        // destroyed its stream.
        attempt([] { active_backend().synchronize(); });
    }
    if (d_calls && !d_failed) {
        attempt([this] { d_calls->end_run(); });
    }
    for (const auto& [key, action] : d_exit_actions) {
        attempt(action);
    }
    if (d_failed && !d_detail->done()) {
        attempt([this] {
            d_detail->set_done(true);
            d_owner->notify_msg_neighbors();
            d_detail->d_tpb.notify_neighbors(d_detail.get());
        });
    }
    if (d_graph) {
        attempt([this] { d_graph->let_go_of_rings(*d_owner); });
        d_graph->leave(*d_owner, d_detail->done());
    }
    // These destructors call CUDA, which exit() may tear down as soon as this thread has
    // left live_threads.
    d_fusion.reset();
    d_calls.reset();
    d_sides.reset();
    d_tail.reset();
    d_graph.reset();
    live_threads::instance().remove(*d_detail);
}

void block_thread::prepare_call()
{
    d_has_queued_all = false;
    d_end_of_call.reset();
    if (d_timeline != nullptr) {
        d_timeline->limit_unfinished();
    }
}

void block_thread::open_call(cudaStream_t stream)
{
    use_stream(stream);
    d_call_open = true;
    d_has_queued_all = false;
    d_end_of_call.reset();
    if (d_timeline != nullptr) {
        d_calls->gpu().open_call(d_waits, d_calls->trial() != 0);
    }
}

void block_thread::close_call(cudaStream_t stream)
{
    d_call_open = false;
    active_backend().check_launches();
    use_stream(stream);
    d_finishing_stream = d_sides ? d_sides->close_call(stream) : stream;
    d_has_queued_all = true;
    d_end_of_call.reset();
    if (d_timeline != nullptr && d_calls->gpu().close_call(*d_finishing_stream)) {
        d_graph->make_all_blocks_wait_for(end_of_work());
    }
}

timeline_mark block_thread::end_of_work()
{
    if (!d_finishing_stream) {
        finish_work();
        return {};
    }
    // Within a call, more may have been queued since the last produce().
    if (!d_end_of_call || !d_has_queued_all) {
        d_end_of_call = d_timeline->mark_end_of(*d_finishing_stream);
    }
    return *d_end_of_call;
}

void block_thread::use_stream(cudaStream_t next)
{
    if (stream() && *stream() != next) {
        tail().order(*stream(), next);
    }
    d_finishing_stream = d_sides ? d_finishing_stream : next;
    d_waits.move_to(next);
}

cudaStream_t block_thread::overlapping_stream()
{
    return (d_sides ? *d_sides : d_sides.emplace()).fork(*stream());
}

void block_thread::finish_stream()
{
    if (d_sides) {
        d_sides->rejoin(*stream());
    }
    if (stream()) {
        tail().finish(*stream());
    }
}

void block_thread::finish_work()
{
    if (stream()) {
        finish_stream();
    } else if (d_timeline != nullptr) {
        active_backend().synchronize();
    }
}

event& block_thread::tail()
{
    if (!d_tail) {
        d_tail = d_graph ? event(d_graph->spins()) : event();
    }
    return *d_tail;
}

void block_thread::at_exit(const void* key, std::function<void()> action)
{
    d_exit_actions.emplace(key, std::move(action));
}

void block_thread::leave_if_over() const
{
    if (d_failed || live_threads::instance().exiting()) {
        throw boost::thread_interrupted();
    }
}

void block_thread::abandon(const std::exception& cause)
{
    report(cause);
    end_quietly();
}

void block_thread::end_quietly()
{
    d_failed = true;
    // GNU Radio logs any other exception that ends a block's thread. ~block_thread() then
    // marks the block done and wakes its neighbours, which cannot be done here: the
    // caller may hold a buffer's mutex.
    throw boost::thread_interrupted();
}

void block_thread::attempt(const std::function<void()>& step) noexcept
{
    try {
        step();
    } catch (const std::exception& cause) {
        report(cause);
    }
}

void block_thread::report(const std::exception& cause)
{
    if (!std::exchange(d_failed, true)) {
        keep_failure(d_owner->unique_id(), d_blamed, cause);
        if (d_graph) {
            d_graph->figures().has_failed = true;
        }
    }
}

} // namespace gr::cuda
