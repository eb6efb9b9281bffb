// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/compensated.h"
#include "dsp/common/indexing.h"
#include "dsp/displays/trace_store.h"

namespace gr::cuda::dsp {

//! Keeps the extremes of each element of some streams of vectors, and perhaps a running
//! average as their line. It passes over values that are not finite. All calls use one
//! stream.
class vector_tracker
{
public:
    //! Each vector has the weight 1 as it comes, and the average is the sums' quotient.
    struct fading_sums {
        compensated values;
        compensated weights;
    };

    vector_tracker(unsigned inputs, unsigned length, bool averages, cudaStream_t stream);

    //! With each vector, the weight of those before it falls by \p share of itself.
    void set_fading(float share) { d_fading = share; }

    void add(input_list inputs, unsigned vectors);

    trace_store& traces() { return d_traces; }

private:
    cudaStream_t d_stream;
    trace_store d_traces;
    device_array<fading_sums> d_sums;
    float d_fading = 1;
};

} // namespace gr::cuda::dsp
