// SPDX-License-Identifier: GPL-3.0-or-later
#include "runtime/failures.h"

#include "runtime/check.h"
#include "runtime/log.h"

#include <atomic>
#include <mutex>
#include <optional>
#include <utility>

namespace gr::cuda {
namespace {

struct failure_store {
    std::mutex mutex;
    std::optional<std::string> unchecked;
    bool device_fault_logged = false;
    std::atomic<uint64_t> count{ 0 };
};

failure_store& store()
{
    static auto* const instance = new failure_store; // outlives every block thread
    return *instance;
}

} // namespace

void report_failure(const std::string& block_name, const std::exception& cause)
{
    auto& failures = store();
    const std::string message = block_name + ": " + cause.what();
    const bool is_device_fault = dynamic_cast<const device_fault*>(&cause) != nullptr;

    const std::lock_guard lock(failures.mutex);
    ++failures.count;
    if (!is_device_fault || !std::exchange(failures.device_fault_logged, true)) {
        module_log().error("{:s}", message);
    }
    if (!failures.unchecked) {
        failures.unchecked = message;
    }
}

uint64_t failure_count() { return store().count; }

void check_errors()
{
    auto& failures = store();
    const std::lock_guard lock(failures.mutex);
    failures.device_fault_logged = false;
    if (const auto message = std::exchange(failures.unchecked, std::nullopt)) {
        throw error(*message);
    }
}

} // namespace gr::cuda
