// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/spectra/tile_fft_layout.h"
#include "runtime/allocation.h"

#include <vector>

namespace gr::cuda::dsp {

//! The radices of a size.
class tile_fft_shape
{
public:
    explicit tile_fft_shape(unsigned size);

    //! 0 if it has no such FFT.
    unsigned part_bins() const
    {
        return d_radices.empty() ? 0 : d_size / d_radices.back();
    }
    size_t frame_bytes() const { return sizeof(float2) * d_radices.back() * pitch(); }

private:
    friend class tile_fft_plan;
    unsigned pitch() const { return part_bins() | 1; }

    unsigned d_size;
    std::vector<unsigned> d_radices;
};

//! What neighbouring threads write to the tile, which should meet different banks.
enum class tile_order { bins_together, frames_together };

class tile_fft_plan
{
public:
    tile_fft_plan(const tile_fft_shape& shape, unsigned frames, tile_order order);

    const tile_fft& fft() const { return d_fft; }
    size_t bytes() const { return sizeof(float2) * d_fft.rows.value() * d_fft.pitch; }

private:
    tile_fft d_fft;
    std::vector<device_array<float2>> d_twiddles;
    std::optional<device_array<unsigned>> d_input_cells;
};

} // namespace gr::cuda::dsp
