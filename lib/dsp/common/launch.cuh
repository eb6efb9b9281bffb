// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/threads.cuh"
#include "runtime/backend_api.h"
#include "runtime/cpu_backend.h"

namespace gr::cuda::dsp {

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

template <unsigned PerThread, class Body>
__global__ void __launch_bounds__(block_threads)
    for_each_kernel(const __grid_constant__ Body body, size_t count)
{
    const size_t first = size_t{ blockIdx.x } * block_threads * PerThread + threadIdx.x;
    if (first + (PerThread - 1) * block_threads < count) {
#pragma unroll
        for (unsigned step = 0; step < PerThread; ++step) {
            body(first + step * block_threads);
        }
    } else if constexpr (PerThread > 1) {
#pragma unroll 1
        for (size_t index = first; index < count; index += block_threads) {
            body(index);
        }
    }
}

//! Queues body(i) for each i below \p count. A light body wants several \p PerThread.
template <unsigned PerThread = 1, class Body>
void for_each_index(const Body& body, size_t count, cudaStream_t stream)
{
    launch(
        stream,
        [&] {
            for_each_kernel<PerThread>
                <<<blocks_for(count, PerThread), block_threads, 0, stream>>>(body, count);
        },
        [=] {
            for (size_t index = 0; index < count; ++index) {
                body(index);
            }
        });
}

} // namespace gr::cuda::dsp
