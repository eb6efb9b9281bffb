// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/job_queue.h"
#include "dsp/common/launch.cuh"
#include "dsp/common/ports.cuh"
#include "runtime/backend_api.h"
#include "runtime/gpu_probe.h"
#include "runtime/type_name.h"

namespace gr::cuda::dsp {

template <class Job>
__global__ void __launch_bounds__(Job::most_threads, Job::resident_blocks)
    job_kernel(const __grid_constant__ Job job)
{
    job(own_pointers{}, own_pointers{});
}

//! Call this first if \p Job takes more than 48 KiB.
template <class Job>
void allow_large_job(size_t bytes)
{
    allow_shared_bytes(reinterpret_cast<const void*>(job_kernel<Job>), bytes);
}

//! Only on a GPU.
template <class Job>
void launch_job(const Job& job, const launch_shape& shape, const job_queue& queue)
{
    if (queue.fused != nullptr) {
        queue.fused->launch(type_name<Job>(), &job, shape, queue.stream);
        return;
    }
    job_kernel<<<shape.blocks, shape.threads, shape.shared_bytes, queue.stream>>>(job);
    active_backend().check_launches();
}

//! As launch(), where \p launch_it calls launch_job(). A fused job does not run on the
//! CPU backend, but its source may be checked there.
template <class Launch, class Task>
void launch_job_or(const job_queue& queue, const Launch& launch_it, const Task& cpu_task)
{
    queue.fused != nullptr ? launch_it() : launch(queue.stream, launch_it, cpu_task);
}

} // namespace gr::cuda::dsp
