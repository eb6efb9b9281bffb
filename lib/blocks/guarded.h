// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <mutex>

namespace gr::cuda {

//! A block's parameters: setters change them at any time, and work() takes a copy.
template <class T>
class guarded
{
public:
    explicit guarded(const T& value) : d_value(value) {}

    T get() const
    {
        const std::lock_guard lock(d_mutex);
        return d_value;
    }

    template <class Field>
    void set(Field T::*field, const Field& value)
    {
        const std::lock_guard lock(d_mutex);
        d_value.*field = value;
    }

private:
    mutable std::mutex d_mutex;
    T d_value;
};

} // namespace gr::cuda
