// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/job_queue.h"
#include "dsp/fusion/pointwise_kind.h"

namespace gr::cuda::dsp {

//! Of values or of bytes, as its name says.
struct stream_span {
    int64_t begin;
    int64_t end;

    int64_t size() const { return end - begin; }
    stream_span operator*(int64_t factor) const
    {
        return { begin * factor, end * factor };
    }
    stream_span operator/(int64_t divisor) const
    {
        return { begin / divisor, end / divisor };
    }
};

struct item_range {
    unsigned first;
    unsigned count;

    stream_span span() const { return { first, int64_t{ first } + count }; }
};

/*!
 * One call of a block that is not pointwise, such as a filter. Any range of its output
 * items can be made, on any thread and at any later time, so it owns its tables.
 */
class kernel_call
{
public:
    struct layout {
        value_type input;
        value_type output;
        unsigned items; //!< that it makes
        unsigned item_values;
        int64_t consumed_values; //!< before which no later call reads
        bool may_overlap =
            true; //!< with the calls before it, as it has no working memory
    };

    explicit kernel_call(const layout& given) : sizes(given) {}
    virtual ~kernel_call() = default;

    //! The values that \p outputs are made of, counted from the call's first.
    virtual stream_span values_for(item_range outputs) const = 0;

    //! Whether run() is one job, whose ports may be fused.
    virtual bool is_one_job() const = 0;

    //! \p in is the first of values_for(outputs), and \p out the first of \p outputs.
    virtual void
    run(item_range outputs, const void* in, void* out, const job_queue& queue) const = 0;

    //! That \p outputs read and write.
    size_t bytes_of(item_range outputs) const
    {
        return values_for(outputs).size() * sizes.input.size +
               outputs.count * item_bytes();
    }

    size_t item_bytes() const { return size_t{ sizes.item_values } * sizes.output.size; }

    const layout sizes;
};

} // namespace gr::cuda::dsp
