// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cuda_runtime_api.h>

namespace gr::cuda::dsp {

//! Adds to a count that other threads add to. The CPU backend has one thread to a kernel.
template <class Count, class Amount>
__host__ __device__ void add_to_tally(Count& tally, Amount count)
{
#ifdef __CUDA_ARCH__
    atomicAdd(&tally, static_cast<Count>(count));
#else
    tally += count;
#endif
}

//! Likewise, keeps the least of \p count and what the others have.
__host__ __device__ inline void lower_tally(unsigned& tally, unsigned count)
{
#ifdef __CUDA_ARCH__
    atomicMin(&tally, count);
#else
    tally = count < tally ? count : tally;
#endif
}

//! Likewise for a \p value that is not NaN. Floats of one sign are ordered as their bits
//! are, or the reverse.
__host__ __device__ inline void lower_tally(float& tally, float value)
{
    if (value < tally) {
#ifdef __CUDA_ARCH__
        if (const int bits = __float_as_int(value); bits >= 0) {
            atomicMin(reinterpret_cast<int*>(&tally), bits);
        } else {
            atomicMax(reinterpret_cast<unsigned*>(&tally), bits);
        }
#else
        tally = value;
#endif
    }
}

__host__ __device__ inline void raise_tally(float& tally, float value)
{
    if (value > tally) {
#ifdef __CUDA_ARCH__
        if (const int bits = __float_as_int(value); bits >= 0) {
            atomicMax(reinterpret_cast<int*>(&tally), bits);
        } else {
            atomicMin(reinterpret_cast<unsigned*>(&tally), bits);
        }
#else
        tally = value;
#endif
    }
}

//! Blends the share that each tally has of \p total into a fading density, and zeroes it.
struct fade_in_tally {
    unsigned long long* tallies;
    float* density;
    float total;
    float kept; //!< of the old density

    __host__ __device__ void operator()(unsigned cell) const
    {
        density[cell] = kept * density[cell] +
                        (1 - kept) * (static_cast<float>(tallies[cell]) / total);
        tallies[cell] = 0;
    }
};

} // namespace gr::cuda::dsp
