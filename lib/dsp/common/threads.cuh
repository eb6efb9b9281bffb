// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/unroll.h"

namespace gr::cuda::dsp {

constexpr unsigned warp_threads = 32;
constexpr unsigned block_threads = 256;

//! Reads memory that the kernel does not write, so that loads may pass its stores.
template <class T>
__host__ __device__ T read_only(const T* address)
{
#ifdef __CUDA_ARCH__
    return __ldg(address);
#else
    return *address;
#endif
}

} // namespace gr::cuda::dsp
