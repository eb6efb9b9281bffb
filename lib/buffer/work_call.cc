// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/work_call.h"

#include "buffer/block_thread.h"
#include "memory/ring.h"
#include "runtime/backend_api.h"

#include <gnuradio/block_detail.h>

namespace gr::cuda {
namespace {

uint64_t next_output_of(block_thread* thread)
{
    return thread != nullptr && thread->detail().noutputs() > 0
               ? thread->detail().nitems_written(0)
               : 0;
}

} // namespace

work_call::work_call(cudaStream_t stream,
                     int room,
                     int available,
                     const gr_vector_const_void_star& inputs,
                     const gr_vector_void_star& outputs)
    : room(room),
      available(available),
      inputs(inputs),
      outputs(outputs),
      first_output(next_output_of(block_thread::current())),
      stream(stream),
      d_thread(block_thread::current())
{
}

cudaStream_t work_call::overlapping_stream(size_t bytes) const
{
    static const size_t worth_the_events = preferred_ring_sizes().device_bytes / 4;
    return d_thread != nullptr && bytes >= worth_the_events
               ? d_thread->overlapping_stream()
               : stream;
}

fused_block* work_call::fusion() const
{
    return d_thread != nullptr ? d_thread->fusion() : nullptr;
}

bool work_call::have_all_sinks_ended() const
{
    return d_thread != nullptr && d_thread->graph().have_all_sinks_ended();
}

void work_call::count_joins(unsigned joins, unsigned unchecked) const
{
    if (d_thread != nullptr) {
        d_thread->calls().count_joins(joins, unchecked);
    }
}

void finish_overlapping_calls()
{
    active_backend().bind_thread();
    active_backend().synchronize();
}

} // namespace gr::cuda
