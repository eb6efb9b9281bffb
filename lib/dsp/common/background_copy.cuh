// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cuda_runtime_api.h>

#include <cstring>

// Copies to shared memory that take no register, and that a thread need not wait for
// until it wants them. Before Ampere, and on the CPU, they are made at once.
namespace gr::cuda::dsp {

__host__ __device__ inline void begin_copy(void* to, const float2* from)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    const auto place = static_cast<unsigned>(__cvta_generic_to_shared(to));
    asm volatile("cp.async.ca.shared.global [%0], [%1], 8;" ::"r"(place), "l"(from)
                 : "memory");
#else
    memcpy(__builtin_assume_aligned(to, sizeof(float2)), from, sizeof(float2));
#endif
}

//! Waits for this thread's. Other threads see them after a barrier.
__host__ __device__ inline void finish_copies()
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

} // namespace gr::cuda::dsp
