// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cuda_runtime_api.h>

#include <string>

namespace gr::cuda {

//! What the driver says about the GPU that the settings ask for.
struct gpu_probe {
    int device = 0;
    int driver_version = 0; //!< as CUDA counts: 13000 is 13.0, and 0 is no driver
    cudaError_t status = cudaSuccess;
    int device_count = 0;
    bool supports_vmm = false;
};

//! 13000 is "13.0".
std::string version_text(int version);

gpu_probe probe_gpu(int device);

//! False only where there is no driver or no GPU at all.
bool has_gpu(const gpu_probe& probe);

//! Throws an error with the cause and the remedy unless the GPU can be used.
void require_usable(const gpu_probe& probe);

//! These two describe the device that the CUDA backend runs on.
size_t free_device_bytes();
cudaDeviceProp device_properties();

} // namespace gr::cuda
