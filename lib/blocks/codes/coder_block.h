// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "blocks/common/filter_cursor.h"
#include "blocks/common/general_block.h"
#include "blocks/common/whole_calls.h"
#include "dsp/codes/code.h"

#include <array>

namespace gr::cuda {

//! One of the stock blocks in a coder's hierarchy, which moves a tag to the nearest item.
struct coder_stage {
    int64_t inputs;
    int64_t outputs;

    int64_t place_of(int64_t item) const
    {
        return item / inputs * outputs +
               (2 * (item % inputs) * outputs + inputs) / (2 * inputs);
    }

    //! The first item whose place is \p place or later.
    int64_t first_item_for(int64_t place) const
    {
        const int64_t rest = (2 * (place % outputs) + 2 * outputs - 1) * inputs;
        return (place / outputs - 1) * inputs + dsp::divide_up(rest, 2 * outputs);
    }
};

/*!
 * An encoder or a decoder. A call may begin and end anywhere in a frame, so the block
 * sets no output multiple, and leaves in its input what later outputs will read.
 */
template <class Interface>
class coder_block : public general_block<Interface>
{
protected:
    //! \p turn_outputs come of a frame from each coder. \p output_weight is for
    //! whole_call().
    coder_block(const std::string& name,
                int in_size,
                int out_size,
                const std::array<coder_stage, 2>& stages,
                int64_t turn_outputs,
                size_t output_weight)
        : general_block<Interface>(name, one_port(in_size), one_port(out_size)),
          d_stages(stages),
          d_turn_outputs(turn_outputs),
          d_output_weight(output_weight)
    {
        this->set_relative_rate(stages[0].outputs * stages[1].outputs,
                                stages[0].inputs * stages[1].inputs);
        // A ring is made to hold the input for two alignments, and unlike an output
        // multiple, an alignment does not hold back the outputs that are ready.
        constexpr int windows_margin = 512;
        this->set_alignment(static_cast<int>(turn_outputs) + windows_margin);
    }

    //! The input that the first \p outputs wait for. \p total is all of it, once known.
    virtual int64_t input_for(int64_t outputs, std::optional<int64_t> total) const = 0;
    virtual int64_t oldest_input_for(int64_t output) const = 0;
    virtual void queue(const dsp::coder_call& job, const work_call& call) = 0;

private:
    void begin_run(int /*leading_zeros*/) final
    {
        d_made = d_consumed = d_tagged = 0;
        require_input_holds(*this, input_for(d_turn_outputs + multiple_of(*this), {}));
    }

    std::optional<int64_t> total_input() const
    {
        const auto left = final_items(*this);
        return left ? std::optional(d_consumed + *left) : std::nullopt;
    }

    int least_input() const final
    {
        const int64_t input = input_for(d_made + multiple_of(*this), total_input());
        return static_cast<int>(std::min<int64_t>(input - d_consumed, INT_MAX));
    }

    int possible_outputs(const work_call& call) const
    {
        const auto total = total_input();
        int64_t possible = 0;
        for (int64_t beyond = int64_t{ call.room } + 1; beyond - possible > 1;) {
            const int64_t middle = (possible + beyond) / 2;
            const int64_t input = input_for(d_made + middle, total) - d_consumed;
            (input <= call.available ? possible : beyond) = middle;
        }
        return whole_call(*this, possible, d_output_weight);
    }

    int process(const work_call& call) final
    {
        const int count = possible_outputs(call);
        if (count == 0) {
            return 0;
        }
        queue({ call.inputs[0],
                d_consumed,
                static_cast<unsigned>(call.available),
                call.out<uint8_t>(),
                d_made,
                static_cast<unsigned>(count) },
              call);

        const int64_t tagged =
            d_stages[0].first_item_for(d_stages[1].first_item_for(d_made + count));
        d_tags.move(d_tagged - d_consumed, tagged - d_consumed, [&](int64_t item) {
            return d_stages[1].place_of(d_stages[0].place_of(d_consumed + item)) - d_made;
        });
        d_tagged = tagged;
        d_made += count;
        const int64_t spent = std::min(oldest_input_for(d_made), tagged);
        this->consume_each(static_cast<int>(spent - d_consumed));
        d_consumed = spent;
        return count;
    }

    const std::array<coder_stage, 2> d_stages;
    const int64_t d_turn_outputs;
    const size_t d_output_weight;
    tag_mover d_tags{ *this };
    // In items, since the run began.
    int64_t d_made = 0;
    int64_t d_consumed = 0;
    int64_t d_tagged = 0; //!< the inputs whose tags have moved
};

} // namespace gr::cuda
