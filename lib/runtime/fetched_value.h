// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/event.h"

#include <vector>

namespace gr::cuda {

//! For a getter: what is at \p on_device once the work queued on \p stream has run.
template <class T>
std::vector<T> fetched_values(const T* on_device, size_t count, cudaStream_t stream)
{
    std::vector<T> values(count);
    active_backend().bind_thread();
    event copied;
    active_backend().copy(
        values.data(), on_device, count * sizeof(T), cudaMemcpyDeviceToHost, stream);
    copied.finish(stream);
    return values;
}

template <class T>
T fetched_value(const T* on_device, cudaStream_t stream)
{
    return fetched_values(on_device, 1, stream)[0];
}

} // namespace gr::cuda
