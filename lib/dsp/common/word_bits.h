// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

// A word as 32 flags, of which the lowest is the earliest.
namespace gr::cuda::dsp {

__host__ __device__ inline unsigned ones_in(uint32_t word)
{
#ifdef __CUDA_ARCH__
    return __popc(word);
#else
    return __builtin_popcount(word);
#endif
}

constexpr unsigned word_flags = 32;

//! The first \p count flags of a word, or all of them.
__host__ __device__ inline uint32_t first_flags(unsigned count)
{
    return count < word_flags ? (1U << count) - 1 : ~0U;
}

//! \p word must not be 0.
__host__ __device__ inline unsigned latest_flag(uint32_t word)
{
#ifdef __CUDA_ARCH__
    return word_flags - 1 - __clz(static_cast<int>(word));
#else
    return word_flags - 1 - __builtin_clz(word);
#endif
}

//! Likewise.
__host__ __device__ inline unsigned earliest_flag(uint32_t word)
{
    return latest_flag(word & (0U - word));
}

} // namespace gr::cuda::dsp
