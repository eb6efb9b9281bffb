// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/filters/filter_column.cuh"
#include "dsp/spectra/short_fft.cuh"
#include "dsp/spectra/tile_fft.cuh"

namespace gr::cuda::dsp {

//! With no oversampling a thread block makes whole frames, and so can transform them too.
template <unsigned Channels>
struct short_channelizer {
    static constexpr unsigned most_threads = block_threads;
    static constexpr unsigned resident_blocks = 0;
    filter_column given;

    template <class Load, class Store>
    __device__ __forceinline__ void operator()(const Load& load, const Store& store) const
    {
        static_assert(frames_per_thread == short_fft<Channels>::points);
        using fft = short_fft<Channels>;
        filter_column job = given;
        job.channels = divider(Channels); // constants, so that the addresses fold
        job.alignments = divider(1);
        job.hop = Channels;
        job.stride = job.branches = 1;
        const unsigned first_frame = blockIdx.x * fft::per_block;
        job.prefetch_newest(load, first_frame, fft::per_block);
        job.filter(load, blockIdx.x * block_threads + threadIdx.x, [=](unsigned slot) {
            return [=](unsigned frame, float2 value) {
                fft::cell(frame - first_frame, slot) = value;
            };
        });
        fft::forward([&](unsigned frame, unsigned bin, float2 value) {
            if (first_frame + frame < job.frames) {
                write_port(store, job.out, (first_frame + frame) * Channels + bin, value);
            }
        });
    }
};

//! Every \p step'th value of an output, from \p first on.
template <class Store>
struct strided_output {
    const Store& store;
    float2* own;
    ptrdiff_t first;
    int step;

    __host__ __device__ void set(int index, float2 value) const
    {
        write_port(store, own, first + index * step, value);
    }
};

//! The same for any oversampling, and any number of channels that tile_fft takes.
template <bool IsLarge>
struct tiled_channelizer {
    static constexpr unsigned most_threads = block_threads;
    static constexpr unsigned resident_blocks = IsLarge ? 3 : 4;
    filter_column job;
    tile_fft fft;

    __host__ __device__ unsigned columns() const
    {
        return fft.frames / frames_per_thread * job.channels.value();
    }

    template <class Load, class Store>
    __device__ __forceinline__ void operator()(const Load& load, const Store& store) const
    {
        extern __shared__ float2 channelizer_cells[];
        channelize(load, store, blockIdx.x, channelizer_cells);
    }

    template <class Load, class Store>
    __host__ __device__ __forceinline__ void
    channelize(const Load& load, const Store& store, unsigned tile, float2* cells) const
    {
        const unsigned first = tile * fft.frames;
        if constexpr (!IsLarge) { // it would slow those by a tenth
            job.prefetch_newest(load, first, fft.frames);
        }
        tile_loop(columns(), [&](unsigned column) {
            job.filter(load, tile * columns() + column, [&](unsigned slot) {
                float2* const cell = cells + read_only(fft.input_cells + slot);
                return [&, cell](unsigned frame, float2 value) {
                    cell[(frame - first) * fft.frame_step] = value;
                };
            });
        });
        transform_tile(fft, cells, job.frames - first, [&](unsigned frame, unsigned bin) {
            return strided_output<Store>{ store,
                                          job.out,
                                          (first + frame) * job.channels.value() + bin,
                                          static_cast<int>(fft.part_bins()) };
        });
    }
};

} // namespace gr::cuda::dsp
