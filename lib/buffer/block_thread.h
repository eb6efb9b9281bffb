// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/call_meter.h"
#include "buffer/fused_block.h"
#include "buffer/side_streams.h"

#include <gnuradio/block.h>

#include <functional>
#include <unordered_map>

namespace gr::cuda {

/*!
 * What we know of the scheduler thread of a block that touches a cuda_buffer.
 *
 * GNU Radio makes new threads at every start() and unlock(), so this lives for one run.
 * Its destructor is the end-of-stream hook that buffers lack: after it, none of the
 * block's work is in flight.
 */
class block_thread
{
public:
    //! Null on any thread that has not been claimed.
    static block_thread* current();

    //! Declares the calling thread to be \p owner's, if it is not yet claimed.
    static block_thread& claim(const block_sptr& owner);

    //! Reports a failure on any thread. If it is a block's, its next guard() ends it.
    static void report_from_here(const std::exception& cause);

    //! Likewise on the thread of \p owner, which may not have been claimed yet.
    static void report_from(const gr::block& owner, const std::exception& cause);

    explicit block_thread(block_sptr owner);
    ~block_thread();
    block_thread(const block_thread&) = delete;
    block_thread& operator=(const block_thread&) = delete;

    gr::block& owner() const { return *d_owner; }
    block_detail& detail() const { return *d_detail; }
    const std::string& name() const { return d_name; }

    //! These two are for a block that touches a cuda_buffer, within guard().
    graph_run& graph() const { return *d_graph; }
    call_meter& calls() { return *d_calls; }

    //! Null unless the block is fused with another.
    fused_block* fusion() { return d_fusion ? &*d_fusion : nullptr; }

    //! The block's stream, or its thread if it has named none.
    mark_waiter& waits() { return d_waits; }
    optional_stream stream() const { return d_waits.stream(); }

    //! Behind all the GPU work that the block has queued. Its ports share one for each
    //! call.
    timeline_mark end_of_work();

    //! For all the work of this call, which then need not wait for that of the last.
    //! The block must return what it produces: produce() would publish it too early.
    cudaStream_t overlapping_stream();

    //! The block's GPU work follows on \p stream, behind all that it has queued so far.
    void use_stream(cudaStream_t stream);

    //! A thread that ends between these two has died of an exception in work().
    void open_call(cudaStream_t stream);
    void close_call(cudaStream_t stream);

    //! Waits for the block's stream, if it has one: it may be copying from or to a host
    //! port.
    void finish_stream();

    //! Waits for the block's GPU work, whether it has named its stream or not.
    void finish_work();

    //! The block has waited for its own work, so the destructor need not.
    void mark_idle()
    {
        d_idle = true;
        d_call_open = false; // stop() may have interrupted it
    }

    //! Whether at_exit() has been given \p key.
    bool knows(const void* key) const { return d_exit_actions.count(key) != 0; }
    void at_exit(const void* key, std::function<void()> action);

    /*!
     * Runs \p step. If it throws, reports the failure and ends the thread and with it the
     * flowgraph: an ordinary exception would leave the neighbours waiting for ever.
     */
    template <class Step>
    auto guard(const Step& step)
    {
        leave_if_over();
        try {
            return step();
        } catch (const std::exception& cause) {
            abandon(cause);
        }
    }

    //! Like guard(), for a step that gets one of the pointers for a call.
    template <class Step>
    auto before_call(const Step& get_pointer)
    {
        return guard([&] {
            return d_calls->before_call([&] {
                prepare_call();
                return get_pointer();
            });
        });
    }

    //! Ends the thread as after a failure, where another has reported the cause.
    [[noreturn]] void end_quietly();

    //! Reports the thread's first failure. Later ones are its consequences.
    void report(const std::exception& cause);
    bool failed() const { return d_failed; }

    //! Runs \p step and reports what it throws.
    void attempt(const std::function<void()>& step) noexcept;

    //! Names another block in failure reports: a CPU block only meets its neighbour's.
    void blame(std::string name) { d_blamed = std::move(name); }

private:
    void leave_if_over() const;
    void prepare_call();
    event& tail();
    [[noreturn]] void abandon(const std::exception& cause);

    block_sptr d_owner;
    block_detail_sptr d_detail;
    std::string d_name;
    std::string d_blamed;
    std::shared_ptr<graph_run> d_graph;
    std::optional<call_meter> d_calls;
    std::optional<fused_block> d_fusion;
    timeline* d_timeline = nullptr;
    mark_waiter d_waits;
    optional_stream d_finishing_stream; //!< an event on it follows all the block's work
    bool d_has_queued_all = false;      //!< of this call's work
    std::optional<timeline_mark> d_end_of_call;
    std::optional<side_streams> d_sides;
    std::optional<event> d_tail;
    std::unordered_map<const void*, std::function<void()>> d_exit_actions;
    bool d_idle;
    bool d_call_open = false;
    bool d_failed = false;
};

bool has_device_port(const io_signature& signature);

//! Whether any port of \p block is on the device.
bool is_device_block(const gr::block& block);

} // namespace gr::cuda
