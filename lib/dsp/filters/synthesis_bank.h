// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/spectra/fft_plan.h"
#include "dsp/spectra/tile_fft_plan.h"

namespace gr::cuda::dsp {

struct synthesis_call {
    const float2* const* bins; //!< on the host: each bin's input, or null for silence
    filter_input<float2> in;   //!< the count and the start that those share
    uint64_t first_frame;      //!< from the start of the stream
    float2* out;
    unsigned frames;
};

/*!
 * A polyphase synthesizer of N channels, with N or 2 N bins. Let X[n] be the inverse FFT
 * of the bins' items n. Output n * N + i is the sum over j of taps[j * N + i] times value
 * (n + 1) * N + i of X[n - j], modulo its size.
 */
class synthesis_bank
{
public:
    synthesis_bank(unsigned channels, unsigned bins, const std::vector<float>& taps);

    //! How many items before the newest a frame reads.
    unsigned past() const { return d_rows - 1; }

    //! If so, calls may overlap. Otherwise they must all use one stream.
    bool takes_one_pass() const { return d_tile != nullptr; }

    void run(const synthesis_call& call, cudaStream_t stream);

private:
    //! past(), with the zeros that fill up the taps.
    unsigned padded_past() const { return d_taps_per_branch * d_branches - 1; }

    unsigned d_channels;
    unsigned d_branches; //!< bins for each channel
    unsigned d_rows;     //!< the taps of each channel
    unsigned d_taps_per_branch;
    device_array<float> d_taps;
    unsigned d_piece = 0; //!< the frames that a tile gives, or else d_spectra
    std::unique_ptr<tile_fft_plan> d_tile;
    std::unique_ptr<fft_plan> d_fft;
    std::optional<device_array<float2>> d_spectra;
};

} // namespace gr::cuda::dsp
