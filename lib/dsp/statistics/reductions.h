// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"
#include "dsp/common/job_queue.h"

namespace gr::cuda::dsp {

//! Sums each \p group vectors of \p vlen values into one, \p items times.
template <class T>
void sum_groups(const T* in,
                T* out,
                unsigned items,
                unsigned group,
                unsigned vlen,
                const job_queue& queue);

//! Where the largest value of each item goes. Any of these may be null.
template <class T>
struct peak_outputs {
    T* value;
    int16_t* index;
    int16_t* input;
};

//! Among equals the lowest index wins, then the lowest input. Only a leading NaN wins.
template <class T>
void find_peaks(input_list inputs,
                peak_outputs<T> out,
                unsigned items,
                unsigned vlen,
                cudaStream_t stream);

} // namespace gr::cuda::dsp
