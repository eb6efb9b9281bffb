// SPDX-License-Identifier: GPL-3.0-or-later
#include "testing/process.h"

#include "runtime/gpu_probe.h"

#include <filesystem>
#include <fstream>
#include <thread>

namespace gr::cuda::testing {
namespace {

size_t entries_in(const char* folder)
{
    return std::distance(std::filesystem::directory_iterator(folder), {});
}

} // namespace

scoped_setting::scoped_setting(const std::string& key, const std::string& value)
    : d_variable("GR_CONF_CUDA_BUFFER_" + key)
{
    if (const char* before = getenv(d_variable.c_str())) {
        d_before = before;
    }
    EXPECT_EQ(setenv(d_variable.c_str(), value.c_str(), 1), 0);
}

scoped_setting::~scoped_setting()
{
    EXPECT_EQ(d_before ? setenv(d_variable.c_str(), d_before->c_str(), 1)
                       : unsetenv(d_variable.c_str()),
              0);
}

size_t mappings_named(const std::string& name)
{
    std::ifstream maps("/proc/self/maps");
    size_t count = 0;
    for (std::string line; std::getline(maps, line);) {
        count += line.find(name) != std::string::npos ? 1 : 0;
    }
    return count;
}

holdings holdings::now()
{
    return { entries_in("/proc/self/fd"),
             entries_in("/proc/self/task"),
             mappings_named("gr-cuda-ring"),
             active_backend().is_gpu() ? free_device_bytes() : 0 };
}

bool holdings::operator==(const holdings& other) const
{
    return descriptors == other.descriptors && threads == other.threads &&
           host_ring_mappings == other.host_ring_mappings &&
           device_bytes == other.device_bytes;
}

std::ostream& operator<<(std::ostream& out, const holdings& held)
{
    return out << held.descriptors << " descriptors, " << held.threads << " threads, "
               << held.host_ring_mappings << " ring mappings, " << held.device_bytes
               << " free device bytes";
}

std::string message_of(const std::function<void()>& action)
{
    try {
        action();
        return "";
    } catch (const std::exception& cause) {
        return cause.what();
    }
}

::testing::AssertionResult mentions(const std::string& text,
                                    std::initializer_list<std::string> parts)
{
    for (const auto& part : parts) {
        if (text.find(part) == std::string::npos) {
            return ::testing::AssertionFailure()
                   << "'" << part << "' is not in '" << text << "'";
        }
    }
    return ::testing::AssertionSuccess();
}

bool eventually(const std::function<bool()>& condition)
{
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) {
            return false;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return true;
}

} // namespace gr::cuda::testing
