// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <string_view>

namespace gr::cuda {

/*!
 * Driver entry points, looked up by name, so none may be one that cuda.h renames to _v2.
 * libcuda is not linked, as it may be absent. The runtime's own look-up differs between
 * releases, and another package may have loaded the runtime of CUDA 12.0 in place of
 * ours.
 */
struct driver_api {
    decltype(&cuDeviceGetAttribute) get_device_attribute;
    decltype(&cuMemGetAllocationGranularity) get_granularity;
    decltype(&cuMemAddressReserve) reserve_addresses;
    decltype(&cuMemAddressFree) free_addresses;
    decltype(&cuMemCreate) create_memory;
    decltype(&cuMemRelease) release_memory;
    decltype(&cuMemMap) map;
    decltype(&cuMemUnmap) unmap;
    decltype(&cuMemSetAccess) set_access;
    decltype(&cuMemExportToShareableHandle) export_memory;
    decltype(&cuLibraryLoadData) load_library;
    decltype(&cuLibraryUnload) unload_library;
    decltype(&cuLibraryGetKernel) get_kernel;
    decltype(&cuKernelGetFunction) get_function;
    decltype(&cuFuncSetAttribute) set_function_attribute;
    decltype(&cuLaunchKernel) launch;
};

const driver_api& driver();

int device_attribute(CUdevice_attribute attribute, int device);

void check(CUresult status, std::string_view call);
void check_release(CUresult status, const char* call) noexcept;

} // namespace gr::cuda
