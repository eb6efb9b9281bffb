// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/growing_array.h"

#include <algorithm>
#include <array>
#include <vector>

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
        if (count == 1) {
            return { spans[0], nullptr, count };
        }
        staging& slot = d_slots[d_uploads++ % d_slots.size()];
        if (slot.spans.size() > 0) {
            slot.copied.wait();
        }
        Span* staged = slot.spans.at_least(count, stream);
        Span* on_device = d_spans.at_least(count, stream);
        std::copy(spans.begin(), spans.end(), staged);
        active_backend().copy(
            on_device, staged, count * sizeof(Span), cudaMemcpyHostToDevice, stream);
        slot.copied.record(stream);
        return { spans[0], on_device, count };
    }

private:
    struct staging {
        growing_array<Span, memory_space::pinned_host> spans;
        event copied;
    };

    std::array<staging, 3> d_slots; //!< so that the host may run ahead of the device
    size_t d_uploads = 0;
    growing_array<Span> d_spans;
};

} // namespace gr::cuda::dsp
