// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <memory>
#include <mutex>
#include <string>

namespace gr::cuda {

struct launch_shape {
    dim3 blocks;
    unsigned threads;
    size_t shared_bytes = 0;
};

//! Owns a kernel that NVRTC has compiled for the GPU in use, now or in an earlier
//! process.
class compiled_kernel
{
public:
    /*!
     * \p source defines the `extern "C"` kernel `fused`. The CPU backend only checks that
     * it compiles, and cannot launch it.
     */
    explicit compiled_kernel(const std::string& source);

    void launch(const launch_shape& shape, void** arguments, cudaStream_t stream) const;

private:
    struct unload {
        void operator()(CUlibrary library) const;
    };
    std::unique_ptr<CUlib_st, unload> d_library;
    CUfunction d_function = nullptr;
    mutable std::mutex d_mutex;
    mutable size_t d_allowed_shared_bytes = 0;
};

} // namespace gr::cuda
