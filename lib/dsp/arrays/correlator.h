// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/compensated.h"
#include "dsp/common/growing_array.h"
#include "dsp/common/indexing.h"

namespace gr::cuda::dsp {

//! Sums x_i * conj(x_j), for each channel and each pair of inputs i <= j, over `length`
//! vectors. All calls must be on one stream.
class correlator
{
public:
    correlator(unsigned inputs, unsigned channels, uint64_t length);

    //! The vectors in the sum that is not yet whole.
    uint64_t pending() const { return d_pending; }
    void drop_pending() { d_pending = 0; }

    //! Queues \p vectors of each input, and writes each sum that they complete.
    void run(input_list inputs, unsigned vectors, float2* sums, cudaStream_t stream);

private:
    //! Some stretches of the stream, of equal length, that each go into a sum of its own.
    struct stretches {
        unsigned first_vector;
        unsigned count;
        unsigned vectors;
    };

    void add(input_list inputs, stretches part, float2* sums, cudaStream_t stream);

    const unsigned d_inputs;
    const unsigned d_channels;
    const uint64_t d_length;
    uint64_t d_pending = 0;
    device_array<compensated_complex> d_pending_sums;
    growing_array<float2> d_lane_sums;
};

} // namespace gr::cuda::dsp
