// SPDX-License-Identifier: GPL-3.0-or-later
#include "runtime/driver_api.h"

#include "runtime/check.h"
#include "runtime/shared_library.h"

namespace gr::cuda {
namespace {

// The two APIs give the same numbers to the errors that they share.
cudaError_t as_runtime_error(CUresult status) { return static_cast<cudaError_t>(status); }

} // namespace

const driver_api& driver()
{
    static const driver_api table = [] {
        const shared_library library("libcuda.so.1", "The NVIDIA driver");
        driver_api api{};
        api.get_device_attribute = library.function("cuDeviceGetAttribute");
        api.get_granularity = library.function("cuMemGetAllocationGranularity");
        api.reserve_addresses = library.function("cuMemAddressReserve");
        api.free_addresses = library.function("cuMemAddressFree");
        api.create_memory = library.function("cuMemCreate");
        api.release_memory = library.function("cuMemRelease");
        api.map = library.function("cuMemMap");
        api.unmap = library.function("cuMemUnmap");
        api.set_access = library.function("cuMemSetAccess");
        api.export_memory = library.function("cuMemExportToShareableHandle");
        api.load_library = library.function("cuLibraryLoadData");
        api.unload_library = library.function("cuLibraryUnload");
        api.get_kernel = library.function("cuLibraryGetKernel");
        api.get_function = library.function("cuKernelGetFunction");
        api.set_function_attribute = library.function("cuFuncSetAttribute");
        api.launch = library.function("cuLaunchKernel");
        return api;
    }();
    return table;
}

int device_attribute(CUdevice_attribute attribute, int device)
{
    int value = 0;
    check(driver().get_device_attribute(&value, attribute, device),
          "cuDeviceGetAttribute");
    return value;
}

void check(CUresult status, std::string_view call)
{
    check(as_runtime_error(status), call);
}

void check_release(CUresult status, const char* call) noexcept
{
    check_release(as_runtime_error(status), call);
}

} // namespace gr::cuda
