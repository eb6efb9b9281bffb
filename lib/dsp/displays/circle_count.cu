// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/displays/circle_count.h"

#include "dsp/common/launch.cuh"

#include <algorithm>

namespace gr::cuda::dsp {
namespace {

constexpr int points_per_thread = 16;

// The explicit fma makes both backends round alike. NaN is outside.
__host__ __device__ bool is_inside(float2 point)
{
    return fmaf(point.x, point.x, point.y * point.y) <= 1.0F;
}

__global__ void __launch_bounds__(block_threads)
    count_kernel(const float2* __restrict__ points,
                 size_t count,
                 unsigned long long* total)
{
    const size_t first =
        size_t{ blockIdx.x } * block_threads * points_per_thread + threadIdx.x;
    float2 loaded[points_per_thread];
#pragma unroll
    for (int step = 0; step < points_per_thread; ++step) {
        const size_t index = first + step * block_threads;
        loaded[step] = index < count ? points[index] : float2{ 2, 2 };
    }
    unsigned inside = 0;
#pragma unroll
    for (int step = 0; step < points_per_thread; ++step) {
        inside += __syncthreads_count(is_inside(loaded[step]));
    }
    if (threadIdx.x == 0) {
        atomicAdd(total, inside);
    }
}

} // namespace

circle_counter::circle_counter(cudaStream_t stream) : d_stream(stream)
{
    active_backend().zero(d_inside.data(), sizeof(counter), d_stream);
    event().finish(d_stream);
}

void circle_counter::add(const float2* points, size_t count)
{
    counter* total = d_inside.data();
    launch(
        d_stream,
        [&] {
            count_kernel<<<blocks_for(count, points_per_thread),
                           block_threads,
                           0,
                           d_stream>>>(points, count, total);
        },
        [=] { *total += std::count_if(points, points + count, is_inside); });
    d_points += count;
}

void circle_counter::request_tally(tally_copy& into) const
{
    active_backend().copy(into.d_inside.data(),
                          d_inside.data(),
                          sizeof(counter),
                          cudaMemcpyDeviceToHost,
                          d_stream);
    into.d_copied.record(d_stream);
    into.d_points = d_points;
}

} // namespace gr::cuda::dsp
