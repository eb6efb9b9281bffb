// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/backend_api.h"

// The threads that run one loop together: a whole warp, or one alone.
namespace gr::cuda::dsp {

constexpr int warp_team = 32;

//! The CPU backend runs threads one after another, so it can only have teams of one.
inline bool has_warp_teams() { return active_backend().is_gpu(); }

template <int Team>
__host__ __device__ int team_member()
{
    static_assert(Team == 1 || Team == warp_team);
#ifdef __CUDA_ARCH__
    return static_cast<int>(threadIdx.x % Team);
#else
    return 0;
#endif
}

//! What \p member has as its \p value. The whole team calls this at once.
template <int Team>
__host__ __device__ float from_member([[maybe_unused]] int member, float value)
{
#ifdef __CUDA_ARCH__
    if constexpr (Team > 1) {
        value = __shfl_sync(~0U, value, member);
    }
#endif
    return value;
}

template <int Team>
__host__ __device__ float2 from_member(int member, float2 value)
{
    return { from_member<Team>(member, value.x), from_member<Team>(member, value.y) };
}

} // namespace gr::cuda::dsp
