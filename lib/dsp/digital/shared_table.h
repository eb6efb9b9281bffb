// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/device_table.h"

namespace gr::cuda::dsp {

//! A device_table() that a std::function can hold. The last copy frees it.
template <class T>
class shared_table
{
public:
    explicit shared_table(const std::vector<T>& values)
        : d_table(std::make_shared<device_array<T>>(device_table(values)))
    {
    }

    const T* data() const { return d_table->data(); }

private:
    std::shared_ptr<device_array<T>> d_table;
};

} // namespace gr::cuda::dsp
