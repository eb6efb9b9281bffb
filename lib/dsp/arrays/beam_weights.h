// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"
#include "dsp/common/staged_table.h"

namespace gr::cuda::dsp {

//! Forms weighted sums of several inputs, with weights for each channel. All calls must
//! be on one stream. \p T is float or float2.
template <class T>
class beam_weights
{
public:
    explicit beam_weights(unsigned channels) : d_channels(channels) {}

    //! For later calls of apply(). They lie by beam, input and channel.
    void set(const std::vector<T>& weights, cudaStream_t stream)
    {
        d_weights = d_table.upload(weights, stream);
    }

    //! Queues \p vectors of each beam.
    void apply(input_list inputs,
               output_list beams,
               unsigned vectors,
               cudaStream_t stream) const;

private:
    unsigned d_channels;
    staged_table<T> d_table;
    const T* d_weights = nullptr;
};

} // namespace gr::cuda::dsp
