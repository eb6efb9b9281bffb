// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/ports.cuh"
#include "dsp/filters/fir_input.h"
#include "dsp/filters/sliding_window.cuh"

// The input is dealt into D branches, x[j * D + branch]. Each phase of the output is then
// a sum of plain FIR filters, one on each branch, and a thread makes direct_run periods.
namespace gr::cuda::dsp {

constexpr unsigned warp_periods = warp_threads * direct_run;

template <class Tap>
struct alignas(16) tap_chunk {
    Tap taps[direct_run];
};

template <class Tap>
struct branch_taps {
    const tap_chunk<Tap>* chunks; //!< by phase, branch and position
    unsigned per_branch;
    fir_shape shape;

    template <class Sample, class LoadSample>
    __host__ __device__ __forceinline__ void apply(Sample (&sums)[direct_run],
                                                   unsigned phase,
                                                   unsigned branch,
                                                   const LoadSample& sample) const
    {
        const tap_chunk<Tap>* next =
            chunks + (phase * shape.decimation + branch) * (per_branch / direct_run);
        slide_window<Tap>(sums, per_branch, sample, [&](int, Tap(&taps)[direct_run]) {
            union {
                tap_chunk<Tap> chunk;
                float4 words[sizeof(chunk) / sizeof(float4)];
            } loaded;
            GR_CUDA_UNROLL
            for (unsigned word = 0; word < sizeof(loaded) / sizeof(float4); ++word) {
                loaded.words[word] =
                    read_only(reinterpret_cast<const float4*>(next) + word);
            }
            ++next;
            GR_CUDA_UNROLL
            for (unsigned index = 0; index < direct_run; ++index) {
                taps[index] = loaded.chunk.taps[index];
            }
        });
    }
};

//! What a thread block takes on. Each warp has one stretch, one phase and one slice.
struct tiling {
    unsigned stretches; //!< of warp_periods
    divider phases;
    divider branches; //!< in shared memory at once
    unsigned slices;  //!< of those branches
    unsigned row;     //!< the samples of a branch
    unsigned pitch;
    divider columns{ 1 }; //!< that the threads load side by side

    __host__ __device__ unsigned periods() const { return stretches * warp_periods; }
    __host__ __device__ unsigned sum_pitch() const { return periods() + 3; }
    unsigned threads() const
    {
        return stretches * phases.value() * slices * warp_threads;
    }
    size_t cells() const
    {
        return larger(branches.value() * pitch, phases.value() * slices * sum_pitch());
    }
};

template <class Sample, class Call>
__device__ __forceinline__ void load_branches(Sample* cells,
                                              const Call& call,
                                              const tiling& tile,
                                              int first_item,
                                              unsigned decimation)
{
    constexpr int loads_in_flight = 10;
    const auto [column, branch] = tile.branches.divide(threadIdx.x);
    const int columns = tile.columns.value();
    item_comb comb{ static_cast<int>(first_item + column * decimation + branch),
                    static_cast<int>(columns * decimation) };
    cells += branch * tile.pitch + column;
    int left = static_cast<int>(column) < columns
                   ? tile.columns.divide(tile.row - column + columns - 1).quotient
                   : 0;
    for (; left > 0; left -= loads_in_flight) {
        comb.count = min(left, loads_in_flight);
        Sample values[loads_in_flight]{};
        read_items(values, call, comb);
#pragma unroll
        for (int index = 0; index < loads_in_flight; ++index) {
            if (index < left) {
                cells[index * columns] = values[index];
            }
        }
        comb.first += loads_in_flight * comb.step;
        cells += loads_in_flight * columns;
    }
}

template <class Sample, class Tap>
struct direct_fir_job {
    static constexpr unsigned most_threads = 512;
    static constexpr unsigned resident_blocks = 0;
    fir_call<Sample> own_call;
    branch_taps<Tap> taps;
    tiling tile;

    template <class Load, class Store>
    __device__ __forceinline__ void operator()(const Load& load, const Store& store) const
    {
        const auto& call = through(own_call, load, store);
        extern __shared__ float2 direct_cells[];
        Sample* cells = reinterpret_cast<Sample*>(direct_cells);
        const unsigned interpolation = taps.shape.interpolation;
        const unsigned decimation = taps.shape.decimation;
        const unsigned first_period = blockIdx.x * tile.periods();
        const unsigned first_phase = blockIdx.y * tile.phases.value();
        const auto [rest, own_phase] = tile.phases.divide(threadIdx.x / warp_threads);
        const unsigned slice = rest / tile.stretches;
        const unsigned own_period =
            (rest % tile.stretches * warp_threads + threadIdx.x % warp_threads) *
            direct_run;

        Sample sums[direct_run]{};
        for (unsigned first = 0; first < decimation; first += tile.branches.value()) {
            load_branches(
                cells, call, tile, first_period * decimation + first, decimation);
            __syncthreads();
            const unsigned branches = first_phase + own_phase < interpolation
                                          ? min(tile.branches.value(), decimation - first)
                                          : 0;
            for (unsigned branch = slice; branch < branches; branch += tile.slices) {
                const Sample* row = cells + branch * tile.pitch + own_period;
                taps.apply(sums, first_phase + own_phase, first + branch, [&](int index) {
                    return row[index];
                });
            }
            __syncthreads();
        }

        // Through shared memory again, to add the slices and to write whole cache lines.
        const unsigned slice_cells = tile.phases.value() * tile.sum_pitch();
        Sample* own =
            cells + slice * slice_cells + own_phase * tile.sum_pitch() + own_period;
#pragma unroll
        for (unsigned index = 0; index < direct_run; ++index) {
            own[index] = sums[index];
        }
        __syncthreads();
        for (unsigned index = threadIdx.x; index < tile.periods() * tile.phases.value();
             index += blockDim.x) {
            const auto [period, phase] = tile.phases.divide(index);
            const unsigned output = (first_period + period) * interpolation +
                                    first_phase + phase - call.first_phase;
            const Sample* part = cells + phase * tile.sum_pitch() + period;
            Sample sum = *part;
#pragma unroll 1
            for (unsigned other = 1; other < tile.slices; ++other) {
                sum = plus(sum, *(part += slice_cells));
            }
            if (output < call.outputs && first_phase + phase < interpolation) {
                call.store(output, sum);
            }
        }
    }
};

} // namespace gr::cuda::dsp
