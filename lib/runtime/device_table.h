// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/allocation.h"
#include "runtime/stream.h"

#include <vector>

namespace gr::cuda {

//! A copy of \p values on the device, ready for any stream when this returns.
template <class T>
device_array<T> device_table(const std::vector<T>& values)
{
    device_array<T> table(std::max<size_t>(values.size(), 1));
    if (!values.empty()) {
        stream upload;
        active_backend().copy(table.data(),
                              values.data(),
                              values.size() * sizeof(T),
                              cudaMemcpyHostToDevice,
                              upload.get());
        upload.synchronize();
    }
    return table;
}

} // namespace gr::cuda
