// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/backend_api.h"
#include "runtime/cpu_backend.h"

namespace gr::cuda::dsp {

constexpr unsigned block_threads = 256;

//! The thread blocks that cover \p count things, \p per_thread to a thread. At least one.
inline unsigned blocks_for(size_t count, size_t per_thread)
{
    const size_t per_block = block_threads * per_thread;
    return static_cast<unsigned>(count == 0 ? 1 : (count + per_block - 1) / per_block);
}

//! Calls \p launch_kernel and checks it, or on the CPU backend queues \p cpu_task.
template <class Launch, class Task>
void launch(cudaStream_t stream, const Launch& launch_kernel, const Task& cpu_task)
{
    auto& backend = active_backend();
    if (backend.is_gpu()) {
        launch_kernel();
        backend.check_launches();
    } else {
        launch_on_cpu(stream, cpu_task);
    }
}

template <class Body>
__global__ void for_each_kernel(Body body, size_t count)
{
    const size_t index = size_t{ blockIdx.x } * block_threads + threadIdx.x;
    if (index < count) {
        body(index);
    }
}

//! Queues body(i) for each i below \p count.
template <class Body>
void for_each_index(const Body& body, size_t count, cudaStream_t stream)
{
    launch(
        stream,
        [&] {
            for_each_kernel<<<blocks_for(count, 1), block_threads, 0, stream>>>(body,
                                                                                count);
        },
        [=] {
            for (size_t index = 0; index < count; ++index) {
                body(index);
            }
        });
}

} // namespace gr::cuda::dsp
