// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cuda_runtime_api.h>

namespace gr::cuda::dsp {

//! Adds to a count that other threads add to. The CPU backend has one thread to a kernel.
template <class Count>
__host__ __device__ void add_to_tally(Count& tally, unsigned count)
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
