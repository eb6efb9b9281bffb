// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/event.h"

namespace gr::cuda {

//! For a getter: what is at \p on_device once the work queued on \p stream has run.
template <class T>
T fetched_value(const T* on_device, cudaStream_t stream)
{
    T value{};
    active_backend().bind_thread();
    event copied;
    active_backend().copy(&value, on_device, sizeof(T), cudaMemcpyDeviceToHost, stream);
    copied.finish(stream);
    return value;
}

} // namespace gr::cuda
