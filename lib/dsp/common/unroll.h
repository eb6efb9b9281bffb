// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Unrolls a loop, or keeps it rolled, in code that the host compiler sees too.
#ifdef __CUDA_ARCH__
#define GR_CUDA_UNROLL _Pragma("unroll")
#define GR_CUDA_NO_UNROLL _Pragma("unroll 1")
#else
#define GR_CUDA_UNROLL
#define GR_CUDA_NO_UNROLL
#endif
