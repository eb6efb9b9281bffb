// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "blocks/guarded.h"
#include "buffer/ports.h"
#include "dsp/pointwise.h"

namespace gr::cuda {

//! Implements the block \p Interface by applying \p Op to each value.
template <class Interface, class Op>
class pointwise_block : public Interface
{
public:
    pointwise_block(const std::string& name, const Op& op, size_t vlen)
        : Interface(name,
                    one_port(item_size("vlen", vlen, sizeof(typename Op::input))),
                    one_port(item_size("vlen", vlen, sizeof(typename Op::output)))),
          d_op(op),
          d_vlen(vlen)
    {
    }

    int work(int noutput_items,
             gr_vector_const_void_star& input_items,
             gr_vector_void_star& output_items) override
    {
        dsp::transform(d_op.get(),
                       static_cast<const typename Op::input*>(input_items[0]),
                       static_cast<typename Op::output*>(output_items[0]),
                       noutput_items * d_vlen,
                       this->d_stream);
        return noutput_items;
    }

protected:
    //! For a decimator that makes one value of \p items_per_value input items.
    pointwise_block(const Op& op, const std::string& name, unsigned items_per_value)
        : Interface(name,
                    one_port(sizeof(typename Op::input) / items_per_value),
                    one_port(sizeof(typename Op::output)),
                    items_per_value),
          d_op(op)
    {
    }

    guarded<Op> d_op;

private:
    size_t d_vlen = 1;
};

} // namespace gr::cuda
