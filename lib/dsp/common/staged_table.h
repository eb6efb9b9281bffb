// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/growing_array.h"

#include <algorithm>
#include <array>
#include <vector>

namespace gr::cuda::dsp {

//! A table on the device that the host replaces between two kernels, without waiting for
//! either. All calls must be on one stream.
template <class T>
class staged_table
{
public:
    //! \p values are at least one. The result holds until the next upload.
    const T* upload(const std::vector<T>& values, cudaStream_t stream)
    {
        staging& slot = d_slots[d_uploads++ % d_slots.size()];
        if (slot.values.size() > 0) {
            slot.copied.wait();
        }
        T* staged = slot.values.at_least(values.size(), stream);
        T* on_device = d_values.at_least(values.size(), stream);
        std::copy(values.begin(), values.end(), staged);
        active_backend().copy(
            on_device, staged, values.size() * sizeof(T), cudaMemcpyHostToDevice, stream);
        slot.copied.record(stream);
        return on_device;
    }

private:
    struct staging {
        growing_array<T, memory_space::pinned_host> values;
        event copied;
    };

    std::array<staging, 3> d_slots; //!< so that the host may run ahead of the device
    size_t d_uploads = 0;
    growing_array<T> d_values;
};

} // namespace gr::cuda::dsp
