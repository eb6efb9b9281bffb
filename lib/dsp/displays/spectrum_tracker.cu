// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/displays/spectrum_tracker.h"

#include "dsp/common/numbers.h"
#include "dsp/common/reduce.cuh"
#include "dsp/common/tally.cuh"
#include "dsp/displays/peak.h"
#include "runtime/device_table.h"
#include "runtime/fetched_value.h"

#include <algorithm>

namespace gr::cuda::dsp {
namespace {

using bin_sums = spectrum_tracker::bin_sums;
constexpr unsigned levels = spectrum_snapshot::levels;
constexpr unsigned most_persistence_columns = 4096;
constexpr unsigned chunk_points = 1U << 22; // so that the spectra stay in the cache

struct sum_bins {
    struct partial {
        float power = 0;
        float peak = silence_db;
    };
    const float* spectra;
    unsigned bins;
    bin_sums* sums;
    bool continues;
    bool continues_recent;

    __host__ __device__ const float* locate(unsigned bin) const { return spectra + bin; }
    __host__ __device__ partial term(const float* first, unsigned frame) const
    {
        constexpr float octaves_per_db = 0.33219280949F;
        const float level = first[frame * bins];
        return { exp2f(level * octaves_per_db), level };
    }
    __host__ __device__ partial merge(partial a, partial b) const
    {
        return { a.power + b.power, fmaxf(a.peak, b.peak) };
    }
    __host__ __device__ void store(unsigned bin, partial added) const
    {
        bin_sums& sum = sums[bin];
        const compensated power = widened(added.power);
        sum = { continues ? plus(sum.power, power) : power,
                continues_recent ? plus(sum.recent_power, power) : power,
                continues ? fmaxf(sum.peak, added.peak) : added.peak };
    }
};

struct level_counter {
    const float* spectra;
    unsigned frames;
    unsigned bins;
    unsigned columns;
    unsigned long long* tallies;

    __host__ __device__ unsigned level_at(unsigned frame, unsigned column) const
    {
        const float level = column_peak(spectra + frame * bins, bins, column, columns);
        const float steps = (level - spectrum_snapshot::lowest_level) *
                            (1 / spectrum_snapshot::level_step);
        return static_cast<unsigned>(fminf(fmaxf(steps + 0.5F, 0), levels - 1));
    }
};

constexpr unsigned counting_threads = 1024;
constexpr unsigned frames_per_counting_block = 1024;

// A warp's threads are neighbouring columns, so its counts never meet in a bank.
__global__ void __launch_bounds__(counting_threads) count_levels_kernel(level_counter job)
{
    constexpr unsigned warps = counting_threads / warp_threads;
    __shared__ unsigned counts[levels][warp_threads];
    const unsigned lane = threadIdx.x % warp_threads;
    const unsigned warp = threadIdx.x / warp_threads;
    const unsigned column = blockIdx.x * warp_threads + lane;
    for (unsigned level = warp; level < levels; level += warps) {
        counts[level][lane] = 0;
    }
    __syncthreads();
    const unsigned first = blockIdx.y * frames_per_counting_block;
    const unsigned end =
        column < job.columns ? min(job.frames, first + frames_per_counting_block) : 0;
#pragma unroll 4
    for (unsigned frame = first + warp; frame < end; frame += warps) {
        atomicAdd(&counts[job.level_at(frame, column)][lane], 1U);
    }
    __syncthreads();
    for (unsigned level = warp; level < levels; level += warps) {
        if (counts[level][lane] > 0) {
            add_to_tally(job.tallies[level * job.columns + column], counts[level][lane]);
        }
    }
}

void count_levels(const level_counter& job, cudaStream_t stream)
{
    const dim3 grid(divide_up(job.columns, warp_threads),
                    divide_up(job.frames, frames_per_counting_block));
    launch(
        stream,
        [&] { count_levels_kernel<<<grid, counting_threads, 0, stream>>>(job); },
        [=] {
            for (unsigned frame = 0; frame < job.frames; ++frame) {
                for (unsigned column = 0; column < job.columns; ++column) {
                    ++job.tallies[job.level_at(frame, column) * job.columns + column];
                }
            }
        });
}

struct write_traces {
    const bin_sums* sums;
    float recent_frames;
    float* live;
    float* hold;

    __host__ __device__ void operator()(unsigned bin) const
    {
        live[bin] =
            10 * floored_log10(narrowed<float>(sums[bin].recent_power) / recent_frames);
        hold[bin] = sums[bin].peak;
    }
};

} // namespace

spectrum_tracker::spectrum_tracker(const std::vector<float>& window, cudaStream_t stream)
    : d_bins(window.size()),
      d_columns(std::min(d_bins, most_persistence_columns)),
      d_chunk_frames(divide_up(chunk_points, d_bins)),
      d_stream(stream),
      d_transform({ d_bins, hop(), 1, true, true }, window),
      d_spectra(d_chunk_frames * d_bins),
      d_sums(d_bins),
      d_tallies(device_table(std::vector<unsigned long long>(levels * d_columns))),
      d_persistence(device_table(std::vector<float>(levels * d_columns))),
      d_traces(2 * d_bins),
      d_waterfall(d_bins, stream)
{
    d_snapshot.bins = d_bins;
}

void spectrum_tracker::clear()
{
    active_backend().zero(
        d_tallies.data(), levels * d_columns * sizeof(*d_tallies.data()), d_stream);
    d_frames = d_recent_frames = 0;
}

void spectrum_tracker::add(const float2* samples, unsigned frames)
{
    while (frames > 0) {
        float* spectra = d_spectra.data();
        const unsigned done = d_transform
                                  .run(samples,
                                       std::min(frames, d_chunk_frames),
                                       spectra,
                                       d_chunk_frames,
                                       d_stream)
                                  .frames;
        reduce(
            sum_bins{ spectra, d_bins, d_sums.data(), d_frames > 0, d_recent_frames > 0 },
            d_bins,
            done,
            d_bins,
            d_stream);
        count_levels({ spectra, done, d_bins, d_columns, d_tallies.data() }, d_stream);
        d_waterfall.add(spectra, done);
        d_frames += done;
        d_recent_frames += done;
        samples += size_t{ done } * hop();
        frames -= done;
    }
}

const spectrum_snapshot& spectrum_tracker::advance(float kept)
{
    if (d_recent_frames > 0) {
        float* live = d_traces.data();
        for_each_index(
            write_traces{
                d_sums.data(), static_cast<float>(d_recent_frames), live, live + d_bins },
            d_bins,
            d_stream);
        for_each_index(fade_in_tally{ d_tallies.data(),
                                      d_persistence.data(),
                                      static_cast<float>(d_recent_frames),
                                      d_recent_frames == d_frames ? 0 : kept },
                       levels * d_columns,
                       d_stream);
        d_snapshot = { d_bins,        live,
                       live + d_bins, d_persistence.data(),
                       d_columns,     d_waterfall.snapshot() };
        d_recent_frames = 0;
    }
    return d_snapshot;
}

template <class Level>
std::vector<float> spectrum_tracker::each_bin(const Level& level) const
{
    if (d_frames == 0) {
        return {};
    }
    const std::vector<bin_sums> sums = fetched_values(d_sums.data(), d_bins, d_stream);
    std::vector<float> levels(d_bins);
    std::transform(sums.begin(), sums.end(), levels.begin(), level);
    return levels;
}

std::vector<float> spectrum_tracker::peak_levels() const
{
    return each_bin([](const bin_sums& bin) { return bin.peak; });
}

std::vector<float> spectrum_tracker::mean_levels() const
{
    return each_bin([frames = static_cast<float>(d_frames)](const bin_sums& bin) {
        return 10 * floored_log10(narrowed<float>(bin.power) / frames);
    });
}

} // namespace gr::cuda::dsp
