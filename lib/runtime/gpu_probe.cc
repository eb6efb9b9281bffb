// SPDX-License-Identifier: GPL-3.0-or-later
#include "runtime/gpu_probe.h"

#include "runtime/backend_api.h"
#include "runtime/check.h"
#include "runtime/driver_api.h"

#include <string>

namespace gr::cuda {

std::string version_text(int version)
{
    return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

gpu_probe probe_gpu(int device)
{
    gpu_probe probe;
    probe.device = device;
    // A driver that cannot start fails here too, and the next call says why.
    if (cudaDriverGetVersion(&probe.driver_version) != cudaSuccess) {
        probe.driver_version = -1;
    }
    probe.status = cudaGetDeviceCount(&probe.device_count);
    if (probe.status == cudaSuccess && device < probe.device_count) {
        probe.supports_vmm =
            device_attribute(CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED,
                             device) != 0;
    }
    return probe;
}

bool has_gpu(const gpu_probe& probe)
{
    return probe.driver_version != 0 && probe.status != cudaErrorNoDevice &&
           probe.status != cudaErrorStubLibrary;
}

void require_usable(const gpu_probe& probe)
{
    const std::string or_use_cpu = ", or set [cuda_buffer] backend = cpu.";
    if (!has_gpu(probe)) {
        throw error("No NVIDIA GPU or driver was found. Install the driver" + or_use_cpu);
    }
    if (probe.status == cudaErrorInsufficientDriver) {
        throw error("The NVIDIA driver is too old: it supports CUDA " +
                    version_text(probe.driver_version) + " and gr-cuda was built with " +
                    version_text(CUDART_VERSION) + ". Update the driver" + or_use_cpu);
    }
    check(probe.status, "cudaGetDeviceCount");
    if (probe.device >= probe.device_count) {
        throw error("[cuda_buffer] device is " + std::to_string(probe.device) +
                    ", but there is no such GPU. It accepts 0 to " +
                    std::to_string(probe.device_count - 1) + " here.");
    }
    if (!probe.supports_vmm) {
        throw error("GPU " + std::to_string(probe.device) +
                    " lacks CUDA virtual memory management (VMM), which the rings need. "
                    "Choose another with [cuda_buffer] device" +
                    or_use_cpu);
    }
}

size_t free_device_bytes()
{
    active_backend().bind_thread();
    size_t free = 0;
    size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
    return free;
}

cudaDeviceProp device_properties()
{
    active_backend().bind_thread();
    int number = 0;
    check(cudaGetDevice(&number), "cudaGetDevice");
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, number), "cudaGetDeviceProperties");
    return properties;
}

} // namespace gr::cuda
