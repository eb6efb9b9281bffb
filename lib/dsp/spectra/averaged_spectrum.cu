// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/spectra/averaged_spectrum.h"

#include "dsp/common/reduce.cuh"
#include "dsp/spectra/frames.cuh"
#include "runtime/check.h"
#include "runtime/device_table.h"
#include "runtime/gpu_probe.h"

#include <numeric>

namespace gr::cuda::dsp {
namespace {

// The most of a call, where it goes through memory. A plan's passes then stay in the
// cache.
constexpr unsigned most_planned_points = 1U << 21;
constexpr unsigned most_split_points = 1U << 23;

constexpr unsigned part_size = 4096;
constexpr unsigned most_parts = 16;

unsigned parts_for(unsigned size)
{
    const bool splits = has_block_fft(part_size) && size <= most_parts * part_size &&
                        size > part_size && (size & (size - 1)) == 0;
    return has_block_fft(size) ? 1 : splits ? size / part_size : 0;
}

// The first pass of a long FFT. Bin k of the FFT of part p is then bin p + Parts * k.
template <int Parts>
__global__ void __launch_bounds__(block_threads)
    split_frames_kernel(frame_source source, float2* out)
{
    const unsigned thread = blockIdx.x * block_threads + threadIdx.x;
    const unsigned frame = thread / part_size;
    const unsigned index = thread % part_size;
    float2 points[Parts];
#pragma unroll
    for (int part = 0; part < Parts; ++part) {
        const float2 point =
            source.weighted<false>(frame, index + ptrdiff_t{ part } * part_size);
        points[part] = source.scrubs ? frame_source::scrubbed(point) : point;
    }
    butterfly<Parts, 1>(points);
    float2 twiddles[Parts];
    fill_twiddles(twiddles, index, Parts * part_size);
    out += frame * Parts * part_size + index;
#pragma unroll
    for (int part = 0; part < Parts; ++part) {
        out[part * part_size] =
            part == 0 ? points[0] : times(points[part], twiddles[part]);
    }
}

void split_frames(const frame_source& source,
                  unsigned parts,
                  float2* out,
                  unsigned frames,
                  cudaStream_t stream)
{
    const auto kernel = parts == 4   ? split_frames_kernel<4>
                        : parts == 8 ? split_frames_kernel<8>
                                     : split_frames_kernel<most_parts>;
    kernel<<<frames*(part_size / block_threads), block_threads, 0, stream>>>(source, out);
    active_backend().check_launches();
}

__host__ __device__ float mean_in_db(float sum, unsigned averages)
{
    return 10 * floored_log10(sum / static_cast<float>(averages));
}

//! Each group of frames is dealt out to `slices` transforms, which each write a row.
struct slicing {
    unsigned groups;
    unsigned group_frames;
    unsigned slices;
    bool writes_db;
    unsigned parts; //!< of a frame, each with transforms of its own
};

template <unsigned Size>
__global__ void __launch_bounds__(block_fft<Size>::threads_per_block)
    summed_power_kernel(frame_source source, slicing work, float* rows)
{
    using fft = block_fft<Size>;
    source.is_real = source.swaps_halves = false; // as constants
    const unsigned part = fft::number() % work.parts;
    const unsigned row = fft::number() / work.parts;
    const unsigned group = min(row / work.slices, work.groups - 1);
    const auto number_of = [&](unsigned frame) {
        return (group * work.group_frames + frame) * work.parts + part;
    };
    float sums[points_per_thread]{};
    for (unsigned first = 0; first < work.group_frames; first += work.slices) {
        const unsigned frame = first + row % work.slices;
        const bool counts = frame < work.group_frames;
        if (fft::per_block == 1 && !counts) {
            break;
        }
        fft_points points;
        source.load<Size>(points, number_of(counts ? frame : 0));
        if (frame + work.slices < work.group_frames) {
            static_assert(points_per_thread * sizeof(float2) == cache_line_bytes);
            prefetch(static_cast<const float2*>(source.samples) +
                     size_t{ number_of(frame + work.slices) } * source.hop +
                     fft::index_of(0) * points_per_thread);
        }
        fft::forward(points);
        if (counts) {
#pragma unroll
            for (int k = 0; k < points_per_thread; ++k) {
                sums[k] += power_of(points[k]);
            }
        }
    }
    if (row < work.groups * work.slices) {
        rows += (row * Size + fft::index_of(0)) * work.parts + part;
#pragma unroll
        for (int k = 0; k < points_per_thread; ++k) {
            rows[k * fft::threads * work.parts] =
                work.writes_db ? mean_in_db(sums[k], work.group_frames) : sums[k];
        }
    }
}

//! Sums the power in each group of rows, which hold either spectra or sums of power.
template <class Bin>
struct sum_of_rows {
    using partial = compensated;
    const Bin* rows;
    unsigned group_rows;
    divider size;
    partial* pending;
    bool continues;
    unsigned averages; //!< or 0 if the sums stay pending
    float* out;

    __host__ __device__ const Bin* locate(unsigned output) const
    {
        const auto [group, bin] = size.divide(output);
        return rows + group * group_rows * size.value() + bin;
    }
    __host__ __device__ partial term(const Bin* first, unsigned row) const
    {
        if constexpr (std::is_class_v<Bin>) {
            return widened(power_of(first[row * size.value()]));
        } else {
            return widened(first[row * size.value()]);
        }
    }
    __host__ __device__ partial merge(partial a, partial b) const { return plus(a, b); }
    __host__ __device__ void store(unsigned output, partial sum) const
    {
        sum = continues ? plus(sum, pending[output]) : sum;
        if (averages == 0) {
            pending[output] = sum;
        } else {
            out[output] = mean_in_db(narrowed<float>(sum), averages);
        }
    }
};

// As many transforms as the GPU holds at once: more would only add rows to sum.
unsigned resident_transforms(unsigned size)
{
    active_backend().bind_thread();
    unsigned transforms = 0;
    with_block_fft(size, [&](auto constant) {
        using fft = block_fft<constant()>;
        const auto kernel = summed_power_kernel<constant()>;
        allow_shared_bytes(reinterpret_cast<const void*>(kernel), fft::shared_bytes);
        int blocks = 0;
        check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                  &blocks, kernel, fft::threads_per_block, fft::shared_bytes),
              "cudaOccupancyMaxActiveBlocksPerMultiprocessor");
        transforms = blocks * device_properties().multiProcessorCount * fft::per_block;
    });
    return transforms;
}

double sum_of(const std::vector<float>& window, unsigned size)
{
    return window.empty() ? size : std::accumulate(window.begin(), window.end(), 0.0);
}

} // namespace

averaged_spectrum::averaged_spectrum(const spectrum_layout& layout,
                                     const std::vector<float>& window)
    : d_layout(layout),
      d_parts(parts_for(layout.size)),
      d_plan(d_parts == 0 ? fft_plan::make(layout.size, true) : nullptr),
      d_resident(d_plan ? 0
                        : std::max(resident_transforms(layout.size / d_parts), d_parts)),
      d_sums(d_plan ? 1 : size_t{ d_resident } * layout.size / d_parts),
      d_weights(device_table(frame_weights(
          layout.size, window, 1 / sum_of(window, layout.size), layout.shift))),
      d_pending_sums(layout.size)
{
}

averaged_spectrum::progress averaged_spectrum::run(
    const float2* in, unsigned frames, float* out, unsigned room, cudaStream_t stream)
{
    const unsigned size = d_layout.size;
    const unsigned averages = d_layout.averages;
    if (d_parts != 1) {
        frames = std::min(
            frames, divide_up(d_plan ? most_planned_points : most_split_points, size));
    }
    const unsigned group_frames = std::min(frames, averages - d_pending);
    const unsigned groups =
        group_frames == averages ? std::min(frames / averages, room) : 1;
    const bool completes = d_pending + group_frames == averages;
    const auto sum_rows = [&](auto* rows, unsigned group_rows) {
        reduce(
            sum_of_rows<std::remove_pointer_t<decltype(rows)>>{ rows,
                                                                group_rows,
                                                                divider(size),
                                                                d_pending_sums.data(),
                                                                d_pending > 0,
                                                                completes ? averages : 0,
                                                                out },
            groups * size,
            group_rows,
            size,
            stream);
    };

    frames = groups * group_frames;
    frame_source source{
        in, false, d_weights.data(), d_layout.hop, false, d_layout.scrubs
    };
    float2* stored =
        d_parts != 1 ? d_frames.at_least(size_t{ frames } * size, stream) : nullptr;
    if (d_plan) {
        write_frames(source, size, stored, frames, stream);
        d_plan->run(stored, stored, frames, stream);
        sum_rows(stored, group_frames);
    } else {
        if (d_parts > 1) {
            split_frames(source, d_parts, stored, frames, stream);
            source = { stored, false, nullptr, part_size, false };
        }
        const unsigned slices =
            std::clamp(d_resident / d_parts / groups, 1U, group_frames);
        const slicing work{
            groups, group_frames, slices, slices == 1 && group_frames == averages, d_parts
        };
        float* rows = work.writes_db ? out : d_sums.data();
        with_block_fft(size / d_parts, [&](auto constant) {
            const auto [blocks, threads, bytes] =
                shape_of_ffts<constant()>(groups * slices * d_parts);
            summed_power_kernel<constant()>
                <<<blocks, threads, bytes, stream>>>(source, work, rows);
            active_backend().check_launches();
        });
        if (!work.writes_db) {
            sum_rows(rows, slices);
        }
    }
    d_pending = completes ? 0 : d_pending + group_frames;
    return { frames, completes ? groups : 0 };
}

} // namespace gr::cuda::dsp
