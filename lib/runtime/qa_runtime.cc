// SPDX-License-Identifier: GPL-3.0-or-later
#include "runtime/gpu_probe.h"
#include "runtime/stream.h"
#include "testing/kernels.h"
#include "testing/process.h"

#include <gnuradio/prefs.h>

#include <atomic>
#include <cstdio>
#include <fstream>
#include <thread>
#include <unistd.h>

namespace gr::cuda::testing {
namespace {

TEST(settings, values_are_read_in_any_case_and_spacing)
{
    const scoped_setting wait("GPU_BUSY_WAIT", " False ");
    const scoped_setting backend("BACKEND", "CPU");
    const scoped_setting device("DEVICE", "3");
    const scoped_setting bytes("MIN_BUFFER_BYTES", "8589934592");
    const scoped_setting report("REPORT", "On");
    const settings read = read_settings();
    EXPECT_FALSE(read.gpu_busy_wait);
    EXPECT_EQ(read.backend, backend_choice::cpu);
    EXPECT_EQ(read.device, 3);
    EXPECT_EQ(read.min_buffer_bytes, size_t{ 1 } << 33);
    EXPECT_TRUE(read.report);
}

TEST(settings, a_bad_value_names_its_key_and_what_it_accepts)
{
    const std::vector<std::array<std::string, 4>> cases{
        { "GPU_BUSY_WAIT", "ture", "gpu_busy_wait", "true or false" },
        { "REPORT", "always", "report", "true or false" },
        { "FUSE", "sometimes", "fuse", "true or false" },
        { "BACKEND", "opencl", "backend", "auto, cuda or cpu" },
        { "DEVICE", "-1", "device", "counted from 0" },
        { "DEVICE", "1.5", "device", "counted from 0" },
        { "MIN_BUFFER_BYTES", "4M", "min_buffer_bytes", "whole number of bytes" },
        { "MIN_BUFFER_BYTES", "68719476737", "min_buffer_bytes", "up to 68719476736" },
    };
    for (const auto& [variable, value, key, accepted] : cases) {
        const scoped_setting bad(variable, value);
        EXPECT_TRUE(mentions(message_of(read_settings),
                             { "[cuda_buffer] " + key, value, accepted }));
    }
}

// The share of looks at a thread that waits for an event which find it asleep.
double share_asleep()
{
    stream queue;
    queue_stall(1, queue.get());
    queue.synchronize();

    std::atomic<pid_t> waiter_id{ 0 };
    std::atomic<bool> over{ false };
    std::thread waiter([&] {
        active_backend().bind_thread();
        queue_stall(300'000, queue.get());
        waiter_id = gettid();
        queue.synchronize();
        over = true;
    });
    EXPECT_TRUE(eventually([&] { return waiter_id != 0; }));
    double looks = 0;
    double asleep = 0;
    while (!over) {
        std::string status;
        std::getline(
            std::ifstream("/proc/self/task/" + std::to_string(waiter_id) + "/stat"),
            status);
        looks += 1;
        asleep += status.find(") S") != std::string::npos ? 1 : 0;
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    waiter.join();
    return asleep / looks;
}

TEST(settings, gpu_busy_wait_in_a_config_file_changes_how_events_wait)
{
    const char* variable = "GR_CONF_CUDA_BUFFER_GPU_BUSY_WAIT";
    const scoped_setting restore("GPU_BUSY_WAIT", "");
    ASSERT_EQ(unsetenv(variable), 0); // it would win over the file
    const auto configure = [](const std::string& value) {
        const std::string path =
            ::testing::TempDir() + "gr-cuda-" + std::to_string(getpid()) + ".conf";
        std::ofstream(path) << "[cuda_buffer]\ngpu_busy_wait = " << value << "\n";
        prefs::singleton()->add_config_file(path);
        EXPECT_EQ(std::remove(path.c_str()), 0);
    };
    const std::string before =
        prefs::singleton()->get_string("cuda_buffer", "gpu_busy_wait", "");

    configure("false");
    EXPECT_GT(share_asleep(), 0.7);
    configure("true");
    EXPECT_LT(share_asleep(), 0.3);
    prefs::singleton()->set_string("cuda_buffer", "gpu_busy_wait", before);
}

TEST(gpu_probe, only_a_missing_gpu_or_driver_selects_the_cpu)
{
    EXPECT_FALSE(has_gpu({ 0, 0, cudaErrorInsufficientDriver, 0, false }));
    EXPECT_FALSE(has_gpu({ 0, 13000, cudaErrorNoDevice, 0, false }));
    EXPECT_TRUE(has_gpu({ 0, 11040, cudaErrorInsufficientDriver, 0, false }));
    EXPECT_TRUE(has_gpu({ 0, 13000, cudaErrorSystemDriverMismatch, 0, false }));
    EXPECT_TRUE(has_gpu({ 0, 13000, cudaSuccess, 1, false }));
}

TEST(gpu_probe, an_unusable_gpu_gets_its_cause_and_remedy)
{
    const auto verdict = [](const gpu_probe& probe) {
        return message_of([&] { require_usable(probe); });
    };
    EXPECT_EQ(verdict({ 1, 13000, cudaSuccess, 2, true }), "");
    EXPECT_TRUE(mentions(verdict({ 0, 0, cudaErrorInsufficientDriver, 0, false }),
                         { "No NVIDIA GPU", "backend = cpu" }));
    EXPECT_TRUE(mentions(verdict({ 0, 11040, cudaErrorInsufficientDriver, 0, false }),
                         { "too old", "11.4", "Update" }));
    EXPECT_TRUE(mentions(verdict({ 0, 13000, cudaErrorSystemDriverMismatch, 0, false }),
                         { "reboot" }));
    EXPECT_TRUE(mentions(verdict({ 2, 13000, cudaSuccess, 2, false }),
                         { "device is 2", "0 to 1" }));
    EXPECT_TRUE(mentions(verdict({ 0, 13000, cudaSuccess, 1, false }),
                         { "VMM", "[cuda_buffer] device" }));
}

TEST(gpu_probe, a_gpu_with_no_code_gets_its_cause_and_remedy)
{
    const auto verdict = [](int architecture, cudaError_t loading) {
        return message_of([&] {
            require_usable({ 0, 12020, cudaSuccess, 1, true, architecture, loading });
        });
    };
    EXPECT_EQ(verdict(120, cudaSuccess), "");
    EXPECT_TRUE(mentions(verdict(61, cudaErrorNoKernelImageForDevice),
                         { "sm_61", "too old", "sm_75", "backend = cpu" }));
    for (const auto none :
         { cudaErrorNoKernelImageForDevice, cudaErrorInvalidDeviceFunction }) {
        EXPECT_TRUE(mentions(verdict(87, none),
                             { "sm_87", "no code", built_architectures(), "=native" }));
    }
    EXPECT_TRUE(mentions(verdict(87, cudaErrorUnsupportedPtxVersion),
                         { "only PTX", "driver for CUDA 12.2", "=native" }));
    EXPECT_TRUE(mentions(verdict(120, cudaErrorJitCompilerNotFound),
                         { "PTX compiler", "=native" }));
    EXPECT_TRUE(
        mentions(verdict(86, cudaErrorDevicesUnavailable), { "Another process" }));
}

} // namespace
} // namespace gr::cuda::testing
