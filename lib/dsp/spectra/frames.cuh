// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/spectra/block_fft_launch.cuh"
#include "dsp/spectra/frame_source.cuh"

#include <vector>

// What the host does for a frame_source.
namespace gr::cuda::dsp {

/*!
 * What each sample of a frame is multiplied by: \p scale, \p window unless that is empty,
 * and with \p centred the tone that moves bin 0 of the forward FFT to bin size / 2.
 */
inline std::vector<float2>
frame_weights(unsigned size, const std::vector<float>& window, double scale, bool centred)
{
    std::vector<float2> weights(size);
    for (size_t index = 0; index < size; ++index) {
        const double weight = scale * (window.empty() ? 1 : window[index]);
        const size_t turn = centred ? index * (size / 2) % size : 0;
        const double phase = 2 * M_PI * static_cast<double>(turn) / size;
        weights[index] = { static_cast<float>(weight * std::cos(phase)),
                           static_cast<float>(
                               2 * turn == size ? 0 : weight * std::sin(phase)) };
    }
    return weights;
}

struct write_frame_point {
    frame_source source;
    divider size;
    float2* out;

    __host__ __device__ void operator()(unsigned index) const
    {
        auto [frame, sample] = size.divide(index);
        if (source.swaps_halves) {
            sample = size.divide(sample + size.value() / 2).remainder;
        }
        const float2 point = source.is_real ? source.weighted<true>(frame, sample)
                                            : source.weighted<false>(frame, sample);
        out[index] = source.scrubs ? frame_source::scrubbed(point) : point;
    }
};

//! Writes the frames out, for a size that has no block_fft.
inline void write_frames(const frame_source& source,
                         unsigned size,
                         float2* out,
                         unsigned frames,
                         cudaStream_t stream)
{
    for_each_index<4>(
        write_frame_point{ source, divider(size), out }, frames * size, stream);
}

} // namespace gr::cuda::dsp
