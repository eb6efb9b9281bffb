// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/allocation.h"
#include "runtime/event.h"

namespace gr::cuda::dsp {

//! Working memory for the calls on one stream, as large as the largest has needed.
template <class T, memory_space Space = memory_space::device>
class growing_array
{
public:
    growing_array() = default;
    explicit growing_array(size_t size) : d_memory(std::in_place, size), d_size(size) {}

    //! To grow, it waits for \p stream and loses its values.
    T* at_least(size_t count, cudaStream_t stream)
    {
        if (count > d_size) {
            event().finish(stream);
            const size_t size = std::max(count, 2 * d_size);
            d_memory = allocation<T, Space>(size);
            d_size = size;
        }
        return data();
    }

    T* data() const { return d_memory ? d_memory->data() : nullptr; }
    size_t size() const { return d_size; }

private:
    std::optional<allocation<T, Space>> d_memory;
    size_t d_size = 0;
};

} // namespace gr::cuda::dsp
