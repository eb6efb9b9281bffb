// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "blocks/common/general_block.h"
#include "blocks/loops/clock_filters.h"
#include "blocks/loops/loop_block.h"
#include "blocks/loops/tag_numbers.h"

namespace gr::cuda {

constexpr int most_items_per_symbol = 1 << 16;
constexpr int most_outputs_per_symbol = 1 << 10;

//! How a clock goes through its input. Its position is that of its filter's oldest item.
struct clock_geometry {
    double period;     //!< nominal, in items
    int outputs;       //!< for each symbol
    int reach;         //!< the items that a symbol may read from its position on
    float tag_lead;    //!< a tag goes to the first output from this long before it
    int tag_shift = 0; //!< and then this many outputs on
};

/*!
 * Implements \p Interface by a \p Loop that is a dsp::clock_loop.
 *
 * With several channels, each output item takes a symbol from every one. So their clocks
 * may be at different places in the input, up to a slack around the nominal clock's. The
 * block keeps that slack as its history.
 */
template <class Interface, class Loop>
class clock_block : public loop_block<general_block<Interface>, Loop>
{
    using base = loop_block<general_block<Interface>, Loop>;
    using value = typename Loop::value;

protected:
    using base::d_channels;

    clock_block(const std::string& name, int side_outputs, int channels)
        : base(name,
               sizeof(value),
               loop_outputs(
                   sizeof(value), side_outputs, checked_channels<value>(channels)),
               checked_channels<value>(channels),
               {})
    {
        this->set_tag_propagation_policy(gr::block::TPP_CUSTOM);
    }

    /*!
     * For the constructor's end. The stream begins with \p zeros, as the stock block's
     * history does, and the clock may step back by \p retreat items.
     */
    void lay_out(int zeros, int retreat)
    {
        if (d_channels > 1) {
            constexpr double most_symbols = 1024;
            constexpr double most_values = 1 << 20;
            const double period = geometry().period;
            d_slack = static_cast<int>(
                std::max(4 * period + 4,
                         std::min(most_symbols * period, most_values / d_channels)));
        }
        // An edge is sure to hold only twice the history, and a channel that leads by the
        // slack reads on from there.
        d_margin = retreat + (d_slack > 0 ? d_slack + geometry().reach + zeros : 0);
        d_nominal = d_margin;
        this->set_history(d_margin + zeros + 1);
        this->edit_states([&](dsp::clock_time& now) { now.position = d_margin; });
        note_geometry();
    }

    //! Call this after a change of geometry(), so that the next start's rings suit it.
    void note_geometry()
    {
        const clock_geometry now = geometry();
        this->if_idle([&] { this->set_relative_rate(now.outputs / now.period); });
    }

    virtual clock_geometry geometry() const = 0;

    //! Adds to d_hints if \p tag, at \p place, tells the clock its timing. Says if so.
    virtual bool find_hint(const tag_t& /*tag*/, int /*place*/) { return false; }

    virtual void after_call() {}

private:
    int least_input() const final
    {
        const auto lock = this->between_calls();
        return std::max(d_needed, d_margin + reach_of(geometry()) + 1);
    }

    //! A tick may come only once the tags that it could meet have.
    int reach_of(const clock_geometry& now) const
    {
        const int zeros = static_cast<int>(this->history()) - 1 - d_margin;
        return std::max(now.reach,
                        zeros + static_cast<int>(std::ceil(now.tag_lead)) + now.outputs);
    }

    void begin_run(int /*leading_zeros*/) final
    {
        d_needed = 0;
        d_tags_moved = 0;
        d_hint_tags.clear();
    }

    int process(const work_call& call) final
    {
        const size_t size = d_channels * sizeof(value);
        dsp::loop_call items{};
        clock_geometry shape{};
        {
            const auto lock = this->between_calls();
            shape = geometry();
            if (call.available < reach_of(shape)) { // a setter has lengthened the filter
                return 0;
            }
            const double stride = shape.period / shape.outputs;
            // A wild clock makes 16 times its share, which must still fit in 31 bits.
            const int room =
                this->outputs_for(call.room, stride, std::max<size_t>(size, 16));
            items = this->loop_call_for(call, room);
            const auto least_items = static_cast<int64_t>(
                d_margin + d_slack + 8 + 4 * (shape.period + stride * items.multiple));
            require_32_bit_multiple(least_items + reach_of(shape), size);
            items.available = dsp::limit_to_32_bit_indices(call.available, size);
            items.end = static_cast<int>(std::min<double>(
                items.available - reach_of(shape), least_items + stride * room));
            items.reach = reach_of(shape);
            items.origin = d_origin;
            items.nominal = static_cast<int>(d_nominal);
            items.slack = d_channels > 1 ? d_slack : INT_MAX;
            read_tags(items.available, shape);
            this->queue(items, this->plan_for(items, least_items), call.stream);
        }
        const dsp::loop_outcome found = this->outcome(call);
        const auto made = static_cast<int>(found.made(items.multiple));
        const double place = d_channels > 1
                                 ? d_nominal + made * shape.period / shape.outputs
                                 : found.place;
        const int consumed =
            std::clamp(static_cast<int>(place) - d_margin,
                       0,
                       call.available - static_cast<int>(this->history()) + 1);
        move_tags(shape, made, consumed);
        d_nominal = place - consumed;
        d_origin += consumed;
        d_needed = made == 0 && consumed == 0 ? call.available + 1 : 0;
        this->consume_each(consumed);
        after_call();
        return made;
    }

    int place_of(const tag_t& tag)
    {
        return static_cast<int>(tag.offset - this->nitems_read(0)) + d_margin;
    }

    void note_hint(const tag_t& tag)
    {
        if (find_hint(tag, place_of(tag))) {
            d_hint_tags.push_back(tag);
        }
    }

    //! Fills d_hints, and d_tags with those that are still to move, and d_times for them.
    void read_tags(int available, const clock_geometry& shape)
    {
        this->d_hints.clear();
        this->d_times.clear();
        this->get_tags_in_window(d_tags, 0, 0, available - this->history() + 1);
        sort_by_offset(d_tags);
        // A channel that lags has yet to reach tags whose items have been consumed.
        for (const tag_t& tag : std::exchange(d_hint_tags, {})) {
            if (const int place = place_of(tag); place >= 0 && place < d_margin) {
                note_hint(tag);
            }
        }
        for (const tag_t& tag : d_tags) {
            note_hint(tag);
        }
        const bool moves = this->tag_propagation_policy() == gr::block::TPP_CUSTOM;
        d_tags.erase(d_tags.begin(),
                     std::find_if(d_tags.begin(), d_tags.end(), [&](const tag_t& tag) {
                         return moves && tag.offset >= d_tags_moved;
                     }));
        for (size_t index = 0; d_channels == 1 && index < d_tags.size(); ++index) {
            const float early = std::ceil(shape.tag_lead);
            this->d_times.push_back({ place_of(d_tags[index]) - static_cast<int>(early),
                                      early - shape.tag_lead });
        }
    }

    //! Those on the \p made outputs, and those that would go with the \p consumed items.
    void move_tags(const clock_geometry& shape, int made, int consumed)
    {
        const unsigned* found =
            this->d_times.empty() ? nullptr : this->d_outputs_before.wait();
        for (size_t index = 0; index < d_tags.size(); ++index) {
            tag_t& tag = d_tags[index];
            const double wait =
                static_cast<float>(place_of(tag)) - shape.tag_lead - d_nominal;
            const auto output = static_cast<int>(
                found ? found[index] : std::ceil(wait * shape.outputs / shape.period));
            if (output >= made && place_of(tag) >= d_margin + consumed) {
                break;
            }
            d_tags_moved = tag.offset + 1;
            tag.offset = this->nitems_written(0) +
                         std::max(std::min(output, made) + shape.tag_shift, 0);
            for (int port = 0; port < this->detail()->noutputs(); ++port) {
                this->add_item_tag(port, tag);
            }
        }
    }

    int d_slack = 0;
    int d_margin = 0; //!< the place that a call's clock begins at, or near

    // Only the block's own thread uses these.
    uint32_t d_origin = 0;
    double d_nominal = 0;
    int d_needed = 0; //!< more than the last call had, if that was too little
    std::vector<tag_t> d_tags;
    std::vector<tag_t> d_hint_tags;
    uint64_t d_tags_moved = 0; //!< those before this item
};

} // namespace gr::cuda
