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

} // namespace gr::cuda::dsp
