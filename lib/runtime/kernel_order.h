// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/compiled_kernel.h"

#include <atomic>
#include <optional>

namespace gr::cuda {

//! A kernel that is compiled in the background, for work that can be done without it too.
class kernel_order
{
public:
    //! Those who order one source share one kernel. If all let go, it is not compiled.
    static std::shared_ptr<const kernel_order> place(const std::string& source);

    //! For tests and benchmarks: with true, place() compiles at once, and throws if that
    //! fails. Returns the former choice.
    static bool exchange_at_once(bool at_once);
    static bool is_at_once();

    //! Whether any order has failed. The first failure is logged.
    static bool any_has_failed();

    explicit kernel_order(std::string source) : d_source(std::move(source)) {}

    //! Null until it is ready, and for ever if it cannot be compiled.
    const compiled_kernel* kernel() const { return d_is_ready ? &*d_kernel : nullptr; }

    void compile();

private:
    const std::string d_source;
    std::mutex d_mutex;
    std::optional<compiled_kernel> d_kernel;
    std::atomic<bool> d_is_ready{ false };
};

} // namespace gr::cuda
