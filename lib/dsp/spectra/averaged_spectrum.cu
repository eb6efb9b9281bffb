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

constexpr unsigned scratch_points = 1U << 21;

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
};

template <unsigned Size>
__global__ void __launch_bounds__(block_fft<Size>::threads_per_block)
    summed_power_kernel(const float2* in,
                        const float2* weights,
                        spectrum_layout layout,
                        slicing work,
                        float* rows)
{
    using fft = block_fft<Size>;
    const frame_source source{ in, false, weights, layout.hop, false, layout.scrubs };
    const unsigned group = min(fft::number() / work.slices, work.groups - 1);
    float sums[points_per_thread]{};
    for (unsigned first = 0; first < work.group_frames; first += work.slices) {
        const unsigned frame = first + fft::number() % work.slices;
        const bool counts = frame < work.group_frames;
        if (fft::per_block == 1 && !counts) {
            break;
        }
        fft_points points;
        source.load<Size>(points, group * work.group_frames + (counts ? frame : 0));
        fft::forward(points);
        if (counts) {
#pragma unroll
            for (int k = 0; k < points_per_thread; ++k) {
                sums[k] += power_of(points[k]);
            }
        }
    }
    if (fft::number() < work.groups * work.slices) {
        rows += fft::number() * Size + fft::index_of(0);
#pragma unroll
        for (int k = 0; k < points_per_thread; ++k) {
            rows[k * fft::threads] =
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
      d_plan(has_block_fft(layout.size) ? nullptr : fft_plan::make(layout.size, true)),
      d_rows(d_plan ? divide_up(scratch_points, layout.size)
                    : resident_transforms(layout.size)),
      d_scratch(size_t{ d_rows } * layout.size / (d_plan ? 1 : 2)),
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
    frames = d_plan ? std::min(frames, d_rows) : frames;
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
    const float2* weights = d_weights.data();
    if (d_plan) {
        write_frames({ in, false, weights, d_layout.hop, false, d_layout.scrubs },
                     size,
                     d_scratch.data(),
                     frames,
                     stream);
        d_plan->run(d_scratch.data(), d_scratch.data(), frames, stream);
        sum_rows(d_scratch.data(), group_frames);
    } else {
        const unsigned slices = std::clamp(d_rows / groups, 1U, group_frames);
        const slicing work{
            groups, group_frames, slices, slices == 1 && group_frames == averages
        };
        float* rows = work.writes_db ? out : reinterpret_cast<float*>(d_scratch.data());
        with_block_fft(size, [&](auto constant) {
            const auto [blocks, threads, bytes] =
                shape_of_ffts<constant()>(groups * slices);
            summed_power_kernel<constant()>
                <<<blocks, threads, bytes, stream>>>(in, weights, d_layout, work, rows);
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
