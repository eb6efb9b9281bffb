// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cuda_runtime_api.h>

#include <type_traits>

// Unrolls a loop, or keeps it rolled, in code that the host compiler sees too.
#ifdef __CUDA_ARCH__
#define GR_CUDA_UNROLL _Pragma("unroll")
#define GR_CUDA_NO_UNROLL _Pragma("unroll 1")
#define GR_CUDA_UNROLL_BY_4 _Pragma("unroll 4")
#else
#define GR_CUDA_UNROLL
#define GR_CUDA_NO_UNROLL
#define GR_CUDA_UNROLL_BY_4
#endif

namespace gr::cuda::dsp {

//! Calls act(\p value as a std::integral_constant), if that is from 0 to below \p Count.
template <int Count, class Act>
__host__ __device__ void for_constant(int value, const Act& act)
{
    if (value == Count - 1) {
        act(std::integral_constant<int, Count - 1>{});
    } else if constexpr (Count > 1) {
        for_constant<Count - 1>(value, act);
    }
}

} // namespace gr::cuda::dsp
