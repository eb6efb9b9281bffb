// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/ports.cuh"
#include "dsp/common/tile_loops.cuh"
#include "dsp/spectra/butterfly.cuh"
#include "dsp/spectra/tile_fft_layout.h"

namespace gr::cuda::dsp {

struct strided {
    float2* first;
    unsigned step;

    // A signed product cannot wrap, which lets the address take one instruction.
    __host__ __device__ float2& operator[](int index) const
    {
        return first[index * static_cast<int>(step)];
    }

    __host__ __device__ void set(int index, float2 value) const
    {
        (*this)[index] = value;
    }
};

//! One butterfly of \p pass, on the values of \p bin in the transforms that it merges.
template <int Radix, class To>
__host__ __device__ __forceinline__ void
merge_bin(const tile_fft::pass& pass, unsigned bin, const strided& from, const To& to)
{
    float2 points[Radix];
    GR_CUDA_UNROLL
    for (int k = 0; k < Radix; ++k) {
        points[k] = from[k];
    }
    if (const int done = pass.done.value(); done > 1) {
        const float2* twiddles = pass.twiddles + bin;
        GR_CUDA_UNROLL
        for (int k = 1; k < Radix; ++k) {
            points[k] = times(points[k], read_only(twiddles + (k - 1) * done));
        }
    }
    butterfly<Radix, 1>(points);
    GR_CUDA_UNROLL
    for (int k = 0; k < Radix; ++k) {
        settle(points[k]);
        to.set(k, points[k]);
    }
}

template <class To>
struct butterfly_place {
    unsigned bin;
    strided from;
    To to;
};

//! Runs the \p count butterflies of \p pass. place_of(i) gives each one's place.
template <class PlaceOf>
__host__ __device__ __forceinline__ void
run_pass(const tile_fft::pass& pass, unsigned count, const PlaceOf& place_of)
{
    tile_barrier();
    tile_loop(count, [&](unsigned index) {
        const auto [bin, from, to] = place_of(index);
        switch (pass.radix) {
        case 16:
            return merge_bin<16>(pass, bin, from, to);
        case 10:
            return merge_bin<10>(pass, bin, from, to);
        case 8:
            return merge_bin<8>(pass, bin, from, to);
        case 5:
            return merge_bin<5>(pass, bin, from, to);
        case 4:
            return merge_bin<4>(pass, bin, from, to);
        case 3:
            return merge_bin<3>(pass, bin, from, to);
        default:
            return merge_bin<2>(pass, bin, from, to);
        }
    });
}

/*!
 * Transforms the tile's \p cells, after a barrier. For up to \p frames of them, and each
 * bin below part_bins(), output(frame, bin) says where that bin goes, and each
 * part_bins()'th after it: it has a set() as strided has.
 */
template <class Output>
__host__ __device__ __forceinline__ void
transform_tile(const tile_fft& fft, float2* cells, unsigned frames, const Output& output)
{
    for (unsigned number = 0; number < fft.early_passes; ++number) {
        const tile_fft::pass pass = fft.early[number];
        run_pass(pass, pass.butterflies, [&](unsigned index) {
            const auto [rest, row] = fft.rows.divide(index);
            const auto [group, bin] = pass.done.divide(rest);
            const unsigned done = pass.done.value();
            const strided points{
                cells + (row * fft.pitch + group * done * pass.radix + bin), done
            };
            return butterfly_place<strided>{ bin, points, points };
        });
    }
    const unsigned wanted = frames < fft.frames ? frames : fft.frames;
    run_pass(fft.last, wanted * fft.part_bins(), [&](unsigned index) {
        const auto [frame, bin] = fft.last.done.divide(index);
        return butterfly_place<decltype(output(frame, bin))>{
            bin,
            { cells + (frame * fft.frame_step + bin), fft.part_step },
            output(frame, bin)
        };
    });
}

} // namespace gr::cuda::dsp
