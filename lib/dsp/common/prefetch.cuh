// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cuda_runtime_api.h>

namespace gr::cuda::dsp {

constexpr unsigned cache_line_bytes = 128;

//! Starts to bring the line around \p address into L2. Unlike a load, it holds no
//! register.
__host__ __device__ inline void prefetch([[maybe_unused]] const void* address)
{
#ifdef __CUDA_ARCH__
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

/*!
 * Likewise into L1, for a kernel that has too few threads to hide even L2's delay. There
 * `prefetch.global.L1` goes no further than L2, but a copy that nobody reads does.
 * \p address is of a whole word. The thread must finish_near_prefetches() before it ends.
 */
__host__ __device__ inline void prefetch_near(const void* address)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    __shared__ unsigned unread[32];
    const auto place =
        static_cast<unsigned>(__cvta_generic_to_shared(unread + threadIdx.x % 32));
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(place), "l"(address));
#else
    prefetch(address);
#endif
}

__host__ __device__ inline void finish_near_prefetches()
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;");
#endif
}

} // namespace gr::cuda::dsp
