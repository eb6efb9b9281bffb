// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/displays/density_map.h"

#include "dsp/common/reduce.cuh"
#include "dsp/common/tally.cuh"

#include <utility>

namespace gr::cuda::dsp {
namespace {

constexpr unsigned cells = density_map::side * density_map::side;

struct count_sample {
    const float2* samples;
    unsigned long long* tallies;
    float cells_per_unit;

    __host__ __device__ void operator()(unsigned index) const
    {
        constexpr float side = density_map::side;
        const float2 z = read_only(samples + index);
        const float x = side / 2 + z.x * cells_per_unit;
        const float y = side / 2 - z.y * cells_per_unit;
        if (!(x >= 0 && x < side && y >= 0 && y < side)) {
            return;
        }
        const unsigned cell =
            static_cast<unsigned>(y) * density_map::side + static_cast<unsigned>(x);
#ifdef __CUDA_ARCH__ // a clean signal hits few cells, so one thread speaks for its peers
        const unsigned peers = __match_any_sync(__activemask(), cell);
        if (threadIdx.x % warp_threads + 1 == __ffs(peers)) {
            add_to_tally(tallies[cell], __popc(peers));
        }
#else
        add_to_tally(tallies[cell], 1);
#endif
    }
};

struct densest_cell {
    using partial = float;
    float* density;

    __host__ __device__ int locate(unsigned) const { return 0; }
    __host__ __device__ float term(int, unsigned cell) const { return density[cell]; }
    __host__ __device__ float merge(float a, float b) const { return fmaxf(a, b); }
    __host__ __device__ void store(unsigned, float most) const { density[cells] = most; }
};

} // namespace

density_map::density_map(cudaStream_t stream) : d_stream(stream) {}

void density_map::restart(float extent)
{
    active_backend().zero(d_tallies.data(), cells * sizeof(*d_tallies.data()), d_stream);
    active_backend().zero(d_density.data(), (cells + 1) * sizeof(float), d_stream);
    d_extent = extent;
    d_added = 0;
    d_is_blank = true;
}

void density_map::add(const float2* samples, unsigned count)
{
    for_each_index<4>(count_sample{ samples, d_tallies.data(), side / (2 * d_extent) },
                      count,
                      d_stream);
    d_added += count;
}

void density_map::advance(float kept)
{
    if (d_added == 0) {
        return;
    }
    for_each_index(fade_in_tally{ d_tallies.data(),
                                  d_density.data(),
                                  static_cast<float>(std::exchange(d_added, 0)),
                                  std::exchange(d_is_blank, false) ? 0 : kept },
                   cells,
                   d_stream);
    reduce(densest_cell{ d_density.data() }, 1, cells, 1, d_stream);
}

} // namespace gr::cuda::dsp
