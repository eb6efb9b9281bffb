// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/block_thread.h"
#include "memory/ring.h"
#include "runtime/backend_api.h"

namespace gr::cuda {

/*!
 * The stream for a call that moves \p bytes and uses nothing that an earlier call wrote.
 * A large one overlaps with the call before it.
 */
inline cudaStream_t stream_for_independent_call(size_t bytes)
{
    static const size_t worth_the_events = preferred_ring_sizes().device_bytes / 4;
    block_thread& thread = *block_thread::current();
    return bytes >= worth_the_events ? thread.overlapping_stream()
                                     : thread.stream().value();
}

//! For a setter, before it frees what such calls read.
inline void finish_independent_calls()
{
    active_backend().bind_thread();
    active_backend().synchronize();
}

} // namespace gr::cuda
