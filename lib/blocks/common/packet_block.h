// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "blocks/common/general_block.h"
#include "blocks/common/packet_cursor.h"
#include "blocks/common/whole_calls.h"

namespace gr::cuda {

//! Implements a block that works on a tagged stream's packets, or on a plain stream.
template <class Interface>
class packet_block : public general_block<Interface>, protected packet_rule
{
protected:
    packet_block(const std::string& name,
                 const io_signature::sptr& inputs,
                 const io_signature::sptr& outputs,
                 const std::string& length_key)
        : general_block<Interface>(name, inputs, outputs),
          d_cursor(*this, *this, length_key)
    {
    }

    //! A call makes about 2^30 / this outputs at most.
    virtual size_t output_weight() const = 0;

    //! Queues the work for all \p parts, which make \p outputs: at least one.
    virtual void
    queue(const work_call& call, const std::vector<packet_part>& parts, int outputs) = 0;

    int process(const work_call& call) override
    {
        const int outputs =
            d_cursor.plan(whole_call(*this, call.room, output_weight()), call.available);
        if (outputs > 0) {
            queue(call, d_cursor.parts(), outputs);
        }
        d_cursor.advance();
        return outputs;
    }

    packet_cursor d_cursor;

private:
    int least_input() const override { return d_cursor.least_input(); }
    void begin_run(int /*leading_zeros*/) override { d_cursor.begin_run(); }
};

} // namespace gr::cuda
