// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/fusion_plan.h"
#include "buffer/graph_shape.h"
#include "buffer/ring_growth.h"
#include "buffer/run_figures.h"
#include "buffer/timeline.h"

#include <unordered_map>

namespace gr::cuda {

class graph_watch;
struct run_roster;

/*!
 * What the blocks of a running flowgraph share: the memory budget, the figures, and the
 * watch that looks out for stalls. The threads that touch a cuda_buffer own it.
 *
 * When the last of them has left, the rings are freed. But threads start in any order,
 * and a short stream's first may leave before its last has entered. Then the rings and
 * the figures wait for a second graph_run, which the latecomers make.
 */
class graph_run
{
public:
    //! For the scheduler thread of \p block, once. It may hold a buffer's mutex.
    static std::shared_ptr<graph_run> enter(const block_sptr& block);

    //! Ends the running flowgraph that has this block, if there is one.
    static void fail(long block_id);

    struct listing {
        std::shared_ptr<const run_figures> figures;
        bool is_running;
    };
    static std::vector<listing> running_or_last();

    //! For enter().
    graph_run(graph_shape shape, std::shared_ptr<run_roster> roster);
    //! The calling thread must hold no buffer's mutex.
    ~graph_run();
    graph_run(const graph_run&) = delete;
    graph_run& operator=(const graph_run&) = delete;

    //! For the thread of any block, as it ends: see ring_hold::let_go().
    void let_go_of_rings(const gr::block& launcher) const;

    //! For the thread of \p block, last of all. \p finished says that it was not stopped.
    void leave(const gr::block& block, bool finished);

    run_figures& figures() const;
    block_figures& figures_of(const gr::block& block) const;
    edge_figures& figures_of(const gr::buffer& buffer) const;

    //! Null for a CPU block.
    timeline* timeline_of(const gr::block& block) const;

    const graph_shape::link& link_of(const gr::buffer& buffer) const;
    bool have_all_sinks_ended() const;
    const fusion_plan& fusion() const;
    bool is_fused(const gr::buffer& buffer) const;
    size_t share_of(const gr::buffer& buffer) const;

    //! `gpu_busy_wait`, unless so many threads would spin that they kept others from a
    //! core.
    bool spins() const { return d_spins; }

    //! The least stretch of the stream that each edge should hold.
    std::chrono::duration<double> horizon() const { return d_horizon; }

    //! How many stock buffers' worth an edge may hold before any item reaches a sink.
    position head_start() const { return d_head_start; }

    // A call that is to be timed alone goes behind all the calls that have been queued,
    // and all later ones go behind it.
    void wait_for_all_blocks(mark_waiter& stream) const;
    void make_all_blocks_wait_for(timeline_mark timed_call);
    void wait_for_timed_call(mark_waiter& stream);

private:
    const graph_shape d_shape;
    const std::shared_ptr<run_roster> d_roster;
    std::unordered_map<const gr::block*, size_t> d_node_of;
    std::unordered_map<const gr::buffer*, size_t> d_link_of;
    std::vector<std::unique_ptr<timeline>> d_timelines; //!< by node
    std::vector<size_t> d_shares;                       //!< by link
    bool d_spins;
    std::chrono::duration<double> d_horizon;
    position d_head_start;
    std::mutex d_timed_call_mutex;
    timeline_mark d_timed_call;
    std::unique_ptr<graph_watch> d_watch;
};

//! Logs and keeps a failure of \p block, and ends its flowgraph. Any thread may call it.
void report_failure(const gr::basic_block& block, const std::exception& cause);

} // namespace gr::cuda
