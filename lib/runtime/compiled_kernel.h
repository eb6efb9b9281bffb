// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <memory>
#include <string>

namespace gr::cuda {

//! Owns a kernel that NVRTC has compiled for the GPU in use.
class compiled_kernel
{
public:
    /*!
     * \p source defines the `extern "C"` kernel \p name. The CPU backend compiles it too,
     * and then throws.
     */
    compiled_kernel(const std::string& source, const std::string& name);

    void launch(unsigned blocks,
                unsigned threads,
                void** arguments,
                cudaStream_t stream) const;

private:
    struct unload {
        void operator()(CUlibrary library) const;
    };
    std::unique_ptr<CUlib_st, unload> d_library;
    CUfunction d_function = nullptr;
};

} // namespace gr::cuda
