// SPDX-License-Identifier: GPL-3.0-or-later
#include "runtime/compiled_kernel.h"

#include "runtime/backend_api.h"
#include "runtime/check.h"
#include "runtime/driver_api.h"
#include "runtime/fork.h"
#include "runtime/gpu_probe.h"
#include "runtime/kernel_cache.h"
#include "runtime/nvrtc.h"

namespace gr::cuda {
namespace {

std::string machine_code(const std::string& source, int architecture)
{
    const kernel_cache cache = kernel_cache::of_user();
    const std::string key = nvrtc_identity(architecture) + source;
    if (auto code = cache.find(key)) {
        return std::move(*code);
    }
    std::string code = compile_with_nvrtc(source, architecture);
    cache.keep(key, code);
    return code;
}

} // namespace

compiled_kernel::compiled_kernel(const std::string& source)
{
    if (!active_backend().is_gpu()) {
        machine_code(source, oldest_architecture);
        return;
    }
    active_backend().bind_thread();
    const cudaDeviceProp gpu = device_properties();
    const std::string code = machine_code(source, 10 * gpu.major + gpu.minor);

    CUlibrary library = nullptr;
    check(driver().load_library(
              &library, code.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0),
          "cuLibraryLoadData");
    d_library.reset(library);
    CUkernel kernel = nullptr;
    check(driver().get_kernel(&kernel, library, "fused"), "cuLibraryGetKernel");
    check(driver().get_function(&d_function, kernel), "cuKernelGetFunction");
}

void compiled_kernel::launch(const launch_shape& shape,
                             void** arguments,
                             cudaStream_t stream) const
{
    if (const std::lock_guard lock(d_mutex);
        shape.shared_bytes > d_allowed_shared_bytes) {
        check(driver().set_function_attribute(
                  d_function,
                  CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                  static_cast<int>(shape.shared_bytes)),
              "cuFuncSetAttribute");
        d_allowed_shared_bytes = shape.shared_bytes;
    }
    check(driver().launch(d_function,
                          shape.blocks.x,
                          shape.blocks.y,
                          shape.blocks.z,
                          shape.threads,
                          1,
                          1,
                          shape.shared_bytes,
                          stream,
                          arguments,
                          nullptr),
          "cuLaunchKernel");
}

void compiled_kernel::unload::operator()(CUlibrary library) const
{
    if (!is_forked_child()) {
        check_release(driver().unload_library(library), "cuLibraryUnload");
    }
}

} // namespace gr::cuda
