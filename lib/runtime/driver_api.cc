// SPDX-License-Identifier: GPL-3.0-or-later
#include "runtime/driver_api.h"

#include "runtime/check.h"

namespace gr::cuda {
namespace {

template <class Function>
void resolve(Function& function, const char* name)
{
    void* address = nullptr;
    cudaDriverEntryPointQueryResult found{};
#if CUDART_VERSION >= 12050
    constexpr unsigned signatures_of_cuda_12 = 12000;
    check(cudaGetDriverEntryPointByVersion(
              name, &address, signatures_of_cuda_12, cudaEnableDefault, &found),
          name);
#else
    check(cudaGetDriverEntryPoint(name, &address, cudaEnableDefault, &found), name);
#endif
    if (found != cudaDriverEntryPointSuccess) {
        throw error(std::string("The NVIDIA driver lacks ") + name + ". Update it.");
    }
    function = reinterpret_cast<Function>(address);
}

// The two APIs give the same numbers to the errors that they share.
cudaError_t as_runtime_error(CUresult status) { return static_cast<cudaError_t>(status); }

} // namespace

const driver_api& driver()
{
    static const driver_api table = [] {
        driver_api api{};
        resolve(api.get_device_attribute, "cuDeviceGetAttribute");
        resolve(api.get_granularity, "cuMemGetAllocationGranularity");
        resolve(api.reserve_addresses, "cuMemAddressReserve");
        resolve(api.free_addresses, "cuMemAddressFree");
        resolve(api.create_memory, "cuMemCreate");
        resolve(api.release_memory, "cuMemRelease");
        resolve(api.map, "cuMemMap");
        resolve(api.unmap, "cuMemUnmap");
        resolve(api.set_access, "cuMemSetAccess");
        resolve(api.export_memory, "cuMemExportToShareableHandle");
        resolve(api.load_library, "cuLibraryLoadData");
        resolve(api.unload_library, "cuLibraryUnload");
        resolve(api.get_kernel, "cuLibraryGetKernel");
        resolve(api.get_function, "cuKernelGetFunction");
        resolve(api.launch, "cuLaunchKernel");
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
