// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/backend_api.h"

#include <gtest/gtest.h>

#include <functional>
#include <optional>
#include <string>

#define SKIP_WITHOUT_GPU()                                                               \
    if (!::gr::cuda::active_backend().is_gpu()) {                                        \
        GTEST_SKIP() << "needs a GPU";                                                   \
    }

// After a kernel fault, an H100 on driver 580 can fail the graphics work of later
// processes.
#define SKIP_UNLESS_THE_GPU_MAY_FAULT()                                                  \
    if (::gr::cuda::active_backend().is_gpu() &&                                         \
        getenv("GR_CUDA_FAULT_TESTS") == nullptr) {                                      \
        GTEST_SKIP() << "faults the GPU: set GR_CUDA_FAULT_TESTS, and run it last";      \
    }

namespace gr::cuda::testing {

//! Overrides a `[cuda_buffer]` setting, named in capitals, during its life.
class scoped_setting
{
public:
    scoped_setting(const std::string& key, const std::string& value);
    ~scoped_setting();
    scoped_setting(const scoped_setting&) = delete;
    scoped_setting& operator=(const scoped_setting&) = delete;

private:
    std::string d_variable;
    std::optional<std::string> d_before;
};

//! What the process holds.
struct holdings {
    size_t descriptors;
    size_t threads;
    size_t host_ring_mappings;
    size_t device_bytes;

    static holdings now();
    bool operator==(const holdings& other) const;
};
std::ostream& operator<<(std::ostream& out, const holdings& held);

//! How many of the process's mappings have \p name in their path.
size_t mappings_named(const std::string& name);

//! The message of what \p action throws, or "" if it does not.
std::string message_of(const std::function<void()>& action);

::testing::AssertionResult mentions(const std::string& text,
                                    std::initializer_list<std::string> parts);

//! Waits until \p condition holds. False after a minute.
bool eventually(const std::function<bool()>& condition);

} // namespace gr::cuda::testing
