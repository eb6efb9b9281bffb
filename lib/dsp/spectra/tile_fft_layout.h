// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"

/*
 * Forward FFTs of a tile of frames, in place, for sizes that are products of 2, 3 and 5.
 * The last pass merges a frame's parts. Until then each part is a row of its own, and
 * neighbouring threads take neighbouring rows: as the pitch is odd, they meet different
 * banks of shared memory at any radix.
 */
namespace gr::cuda::dsp {

//! What transform_tile() needs of a plan.
struct tile_fft {
    static constexpr unsigned most_passes = 8;

    struct pass {
        unsigned radix = 1;
        divider done{ 1 };                //!< the size of the transforms that it merges
        unsigned butterflies = 0;         //!< in a tile
        const float2* twiddles = nullptr; //!< by point, from 1 on, and then by bin
    };

    pass early[most_passes - 1];
    unsigned early_passes = 0;
    pass last;
    unsigned frames = 0;
    divider rows{ 1 };
    unsigned pitch = 0;
    unsigned frame_step = 0; //!< in cells, as the next
    unsigned part_step = 0;
    const unsigned* input_cells = nullptr; //!< where frame 0 has each of its points

    __host__ __device__ unsigned part_bins() const { return last.done.value(); }

    //! Where frame 0 has \p bin, after a transform that stays in place.
    __host__ __device__ unsigned output_cell(unsigned bin) const
    {
        const auto [part, rest] = last.done.divide(bin);
        return part * part_step + rest;
    }
};

} // namespace gr::cuda::dsp
