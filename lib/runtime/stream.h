// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/event.h"

namespace gr::cuda {

class stream
{
public:
    stream() : stream(stream_kind::independent) {}
    explicit stream(stream_kind kind) : d_handle(active_backend().create_stream(kind)) {}

    cudaStream_t get() const { return d_handle.get(); }

    //! Waits for the work queued so far, in the way that `gpu_busy_wait` asks.
    void synchronize() { d_tail.finish(get()); }

private:
    struct destroy {
        void operator()(cudaStream_t handle) const
        {
            active_backend().destroy_stream(handle);
        }
    };
    std::unique_ptr<CUstream_st, destroy> d_handle;
    event d_tail;
};

} // namespace gr::cuda
