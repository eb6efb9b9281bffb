// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "blocks/common/fixed_rate_block.h"
#include "blocks/common/guarded.h"
#include "blocks/common/values.h"
#include "blocks/common/whole_calls.h"
#include "buffer/fusable.h"
#include "buffer/fused_block.h"
#include "buffer/ports.h"
#include "dsp/pointwise/pointwise.h"

#include <gnuradio/sptr_magic.h>

namespace gr::cuda {

struct port_counts {
    int least_inputs = 1;
    int most_inputs = 1;
    int least_outputs = 1;
    int most_outputs = 1;
};

//! 2 on a side where I and Q are items of their own.
struct items_per_value {
    int input = 1;
    int output = 1;
};

//! Implements the block \p Interface by applying \p Op to each value.
template <class Interface, class Op>
class pointwise_block : public fixed_rate_block<Interface>, public fusable
{
    using input = typename Op::input;
    using output = typename Op::output;

public:
    pointwise_block(const std::string& name,
                    const Op& op,
                    size_t vlen,
                    const port_counts& counts = {})
        : fixed_rate_block<Interface>("cuda_" + name,
                                      ports(counts.least_inputs,
                                            counts.most_inputs,
                                            item_size("vlen", vlen, sizeof(input))),
                                      ports(counts.least_outputs,
                                            counts.most_outputs,
                                            item_size("vlen", vlen, sizeof(output)))),
          d_op(op),
          d_vlen(vlen)
    {
    }

    //! For interleaved I and Q. \p rate is for an Interface that decimates or
    //! interpolates.
    template <class... Rate>
    pointwise_block(const Op& op,
                    const std::string& name,
                    items_per_value items,
                    Rate... rate)
        : fixed_rate_block<Interface>("cuda_" + name,
                                      one_port(sizeof(input) / items.input),
                                      one_port(sizeof(output) / items.output),
                                      rate...),
          d_op(op),
          d_items_per_value(items.output)
    {
        shared_multiple(*this).suit(d_items_per_value);
    }

    bool check_topology(int /*ninputs*/, int /*noutputs*/) override
    {
        shared_multiple(*this).suit(d_items_per_value);
        return true;
    }

    fusion_traits traits_for_fusion() const override
    {
        return fusion_traits::of(*dsp::kind_of<Op>());
    }

    int process(const work_call& call) override
    {
        const size_t out_size = d_vlen * sizeof(output) / d_items_per_value;
        const int items = whole_call(*this, call.room, out_size);
        const unsigned values = items / d_items_per_value * d_vlen;
        const size_t value_bytes =
            call.inputs.size() * sizeof(input) + call.outputs.size() * sizeof(output);
        d_op.with([&](Op& op) {
            dsp::position next{ call.first_output / d_items_per_value * d_vlen };
            while (next.in_call < values) {
                const unsigned count = prepare(op, next.in_stream, values - next.in_call);
                if (fused_block* chain = call.fusion()) {
                    chain->apply(call,
                                 { dsp::kind_of<Op>(),
                                   &op,
                                   d_tables,
                                   static_cast<unsigned>(d_vlen) },
                                 next.in_call,
                                 count);
                } else {
                    dsp::pointwise<Op>::apply(
                        op,
                        list_of(call.inputs),
                        list_of(call.outputs),
                        count,
                        call.overlapping_stream(values * value_bytes),
                        next,
                        next.in_call);
                }
                next = next + count;
            }
        });
        return items - items % d_items_per_value;
    }

protected:
    /*!
     * For a block whose functor changes at a given value. Sets the functor up for the
     * stream's values from \p first on, and returns for how many: from 1 to \p most.
     */
    virtual unsigned prepare(Op& /*op*/, uint64_t /*first*/, unsigned most)
    {
        return most;
    }

    mutable guarded<Op> d_op; //!< a getter may have to wait under its lock
    //! What the functor points to, from shared_with_device(). d_op's lock guards it.
    std::shared_ptr<const void> d_tables;

private:
    size_t d_vlen = 1;
    int d_items_per_value = 1; //!< on the outputs
};

template <class Interface, class Op>
typename Interface::sptr make_pointwise(const std::string& name,
                                        const Op& op,
                                        size_t vlen,
                                        const port_counts& counts = {})
{
    return gnuradio::make_block_sptr<pointwise_block<Interface, Op>>(
        name, op, vlen, counts);
}

} // namespace gr::cuda
