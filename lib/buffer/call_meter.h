// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/call_cost.h"
#include "buffer/gpu_timer.h"

namespace gr::cuda {

/*!
 * Times a block's calls, for the report and for the size of its calls. Nothing announces
 * a stock block's call: it begins when the scheduler has its last pointer, and is over
 * when the scheduler next asks for input or space.
 */
class call_meter
{
public:
    using clock = std::chrono::steady_clock;

    call_meter(graph_run& graph, const gr::block& owner);

    //! Runs \p get_pointer, which may wait for the GPU, as a step towards a call.
    template <class Step>
    auto before_call(const Step& get_pointer)
    {
        begin_waiting();
        const auto pointer = get_pointer();
        end_waiting();
        return pointer;
    }

    //! A port has seen the call move \p moved of the \p offered items.
    void note_port(position moved, position offered)
    {
        d_took_its_offer |= 2 * moved >= offered;
    }

    //! See work_call::count_joins().
    void count_joins(unsigned joins, unsigned unchecked)
    {
        d_figures.joins += joins;
        d_figures.unchecked_joins += unchecked;
    }

    void between_calls();

    //! When the block has stopped, and its GPU work is finished.
    void end_run();

    //! See call_cost::trial().
    unsigned trial() const { return d_cost.trial(); }

    //! Whether a trial is made on its inputs, rather than on its outputs.
    bool reads_rings() const { return d_reads_rings; }

    //! For a GPU block.
    gpu_timer& gpu() { return *d_gpu; }

private:
    void begin_waiting();
    void end_waiting();

    block_detail& d_detail;
    block_figures& d_figures;
    std::optional<gpu_timer> d_gpu;
    call_cost d_cost;
    clock::time_point d_since;
    uint64_t d_items = 0;
    bool d_reads_rings = false;
    bool d_took_its_offer = false;
};

} // namespace gr::cuda
