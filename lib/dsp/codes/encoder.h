// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/codes/code.h"
#include "runtime/allocation.h"

namespace gr::cuda::dsp {

//! The most outputs that the encoder looks up at once, and the most bits that they take.
struct piece_size {
    int outputs;
    int bits;
};

//! Encodes and punctures any stretch of a stream. It carries nothing from call to call.
class convolutional_encoder
{
public:
    //! \p lanes encoders, each with a register of its own, take the frames in turn.
    convolutional_encoder(const convolutional_code& code,
                          const puncturing& pattern,
                          unsigned lanes);

    //! The input that the first \p outputs wait for: whole periods, frames and turns.
    int64_t input_for(int64_t outputs) const;

    //! No earlier input is read for \p output or a later one.
    int64_t oldest_input_for(int64_t output) const;

    void run(const coder_call& call, cudaStream_t stream) const;

private:
    const convolutional_code d_code;
    const puncturing d_pattern;
    const unsigned d_lanes;
    const piece_size d_piece;
    const device_array<uint16_t> d_tables;
};

} // namespace gr::cuda::dsp
