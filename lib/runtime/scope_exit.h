// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <functional>
#include <utility>

namespace gr::cuda {

//! Owns a resource that has no handle of its own, such as a mapping, by its undoing.
class scope_exit
{
public:
    scope_exit() = default;
    explicit scope_exit(std::function<void()> undo) : d_undo(std::move(undo)) {}
    scope_exit(scope_exit&& other) noexcept { std::swap(d_undo, other.d_undo); }
    scope_exit& operator=(scope_exit&& other) noexcept
    {
        std::swap(d_undo, other.d_undo);
        return *this;
    }
    ~scope_exit()
    {
        if (d_undo) {
            d_undo();
        }
    }

private:
    std::function<void()> d_undo;
};

} // namespace gr::cuda
