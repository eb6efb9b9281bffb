// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/call_meter.h"

#include "buffer/buffer_state.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer_reader.h>

namespace gr::cuda {
namespace {

// Only the block's own thread writes its figures.
void add_time(std::atomic<double>& total, call_cost::seconds time)
{
    total.store(total + time.count(), std::memory_order_relaxed);
}

} // namespace

call_meter::call_meter(graph_run& graph, const gr::block& owner)
    : d_detail(*owner.detail()),
      d_figures(graph.figures_of(owner)),
      d_cost(clock::now(), dynamic_cast<const gains_from_long_calls*>(&owner) != nullptr)
{
    if (d_figures.on_gpu) {
        d_gpu.emplace(graph, d_figures);
    }
    for (int port = 0; port < d_detail.ninputs(); ++port) {
        d_reads_rings |= buffer_state::of(*d_detail.input(port)->buffer()) != nullptr;
    }
}

void call_meter::begin_waiting()
{
    if (!d_figures.in_call) {
        ++d_figures.calls;
        d_figures.in_call = true;
    }
    d_since = clock::now();
}

void call_meter::end_waiting()
{
    const auto now = clock::now();
    add_time(d_figures.seconds_awaiting_gpu, now - std::exchange(d_since, now));
}

void call_meter::between_calls()
{
    if (!d_figures.in_call) {
        return;
    }
    const auto now = clock::now();
    const uint64_t total =
        d_detail.ninputs() > 0 ? d_detail.nitems_read(0) : d_detail.nitems_written(0);
    const auto items = static_cast<double>(total - std::exchange(d_items, total));
    call_cost::seconds time = now - d_since;
    add_time(d_figures.seconds_in_calls, time);
    if (d_gpu) {
        time = std::max(time, d_gpu->end_call(items));
    }
    d_cost.observe({ items, time, std::exchange(d_took_its_offer, false) }, now);
    d_figures.horizon_seconds.store(d_cost.horizon().count(), std::memory_order_relaxed);
    d_figures.in_call = false;
}

void call_meter::end_run()
{
    if (d_gpu) {
        d_gpu->collect();
    }
}

} // namespace gr::cuda
