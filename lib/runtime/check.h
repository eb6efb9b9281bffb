// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/cuda_error.h>

#include <cuda_runtime_api.h>

#include <string>
#include <string_view>

namespace gr::cuda {

//! A fault that ruins the CUDA context: every later call, by any block, reports it too.
class device_fault : public error
{
public:
    using error::error;
};

//! Throws an error that names \p call, the cause and, where one is known, the remedy.
[[noreturn]] void throw_cuda_error(cudaError_t status, std::string_view call);

//! Likewise for a system call that has just set errno.
[[noreturn]] void throw_errno(std::string_view call);

inline void check(cudaError_t status, std::string_view call)
{
    if (status != cudaSuccess) {
        throw_cuda_error(status, call);
    }
}

//! For destructors: logs a failure to release, unless the context is gone anyway.
void check_release(cudaError_t status, const char* call) noexcept;
void check_system_release(int result, const char* call) noexcept;

//! The complaint of something that the CPU backend cannot run.
std::string needs_cuda_backend(std::string_view what);

//! "cuMemCreate of 4096 bytes"
std::string sized_call(std::string_view call, size_t bytes);

} // namespace gr::cuda
