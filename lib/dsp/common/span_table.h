// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/staged_table.h"

/*
 * Lets one launch serve many packets. A Span describes a stretch of a call's outputs,
 * from its member `first_output` up to that of the next.
 */
namespace gr::cuda::dsp {

template <class Span>
struct span_list {
    Span first;
    const Span* all; //!< null if the first is the only one
    unsigned count;

    //! The last span that begins at or before \p output.
    __host__ __device__ Span around(unsigned output) const
    {
        if (count == 1) {
            return first;
        }
        unsigned low = 0;
        for (unsigned left = count; left > 1; left -= left / 2) {
            low += all[low + left / 2].first_output <= output ? left / 2 : 0;
        }
        return all[low];
    }
};

//! Takes each call's spans to the device. All calls must be on one stream.
template <class Span>
class span_table
{
public:
    //! \p spans are in order, and at least one. The result holds until the next upload.
    span_list<Span> upload(const std::vector<Span>& spans, cudaStream_t stream)
    {
        const auto count = static_cast<unsigned>(spans.size());
        return { spans[0], count == 1 ? nullptr : d_spans.upload(spans, stream), count };
    }

private:
    staged_table<Span> d_spans;
};

} // namespace gr::cuda::dsp
