// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/event.h"
#include "runtime/unique_fd.h"
#include "vulkan/context.h"

namespace gr::cuda::vulkan {

//! A timeline semaphore, shared with CUDA, that puts Vulkan's work into a stream's order.
class cuda_timeline
{
public:
    explicit cuda_timeline(context& gpu);

    //! Runs the context's commands after \p stream's queued work, and before its later
    //! work.
    void submit_within(cudaStream_t stream);

private:
    struct destroy {
        void operator()(cudaExternalSemaphore_t handle) const;
    };

    context& d_gpu;
    vk::raii::Semaphore d_semaphore{ nullptr };
    // Kept open: the validation layer would take a reuse of its number for this
    // semaphore.
    std::optional<unique_fd> d_exported;
    std::unique_ptr<CUexternalSemaphore_st, destroy> d_imported;
    event d_arrived;
    uint64_t d_value = 0;
};

} // namespace gr::cuda::vulkan
