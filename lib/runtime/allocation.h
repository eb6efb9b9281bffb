// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/backend_api.h"

#include <memory>

namespace gr::cuda {

//! Owns \p count uninitialised values. Queued work must be over before it is destroyed.
template <class T, memory_space Space>
class allocation
{
public:
    explicit allocation(size_t count)
        : d_memory(static_cast<T*>(active_backend().allocate(Space, count * sizeof(T))))
    {
    }

    T* data() const { return d_memory.get(); }

private:
    struct release {
        void operator()(T* memory) const { active_backend().release(Space, memory); }
    };
    std::unique_ptr<T, release> d_memory;
};

template <class T>
using device_array = allocation<T, memory_space::device>;
template <class T>
using pinned_array = allocation<T, memory_space::pinned_host>;

} // namespace gr::cuda
