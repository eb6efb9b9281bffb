// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/filters/fractional_cursor.h"

#include "blocks/common/filter_cursor.h"
#include "blocks/common/whole_calls.h"

namespace gr::cuda {

fractional_cursor::fractional_cursor(gr::block& owner, unsigned filters, uint64_t first)
    : d_owner(owner),
      d_item(filters * dsp::one_filter),
      d_tag_offset(first),
      d_item_size(owner.input_signature()->sizeof_stream_item(0)),
      d_place(first),
      d_tags(owner)
{
}

void fractional_cursor::set_step(uint64_t step, int64_t reach)
{
    if (step != d_step) {
        d_owner.set_relative_rate(d_item, step);
    }
    d_step = step;
    d_reach = reach;
}

void fractional_cursor::begin_run(int leading_zeros, unsigned past)
{
    d_place = phase();
    d_origin = leading_zeros;
    d_passed = d_untagged = d_unconsumed = 0;
    require_room_for(input_for(multiple_of(d_owner), false) - d_origin + past);
}

void fractional_cursor::require_room_for(int64_t items) const
{
    require_input_holds(d_owner, items);
    require(items <= countable(INT_MAX),
            "one output multiple takes more input at this rate than a call can have.");
}

int64_t fractional_cursor::first_item_for(wide place, uint64_t step) const
{
    const wide border = std::max<wide>(0, place - step / 2 - d_tag_offset);
    return static_cast<int64_t>(dsp::divide_up<wide>(border, d_item));
}

int64_t fractional_cursor::input_for(int outputs, bool is_all) const
{
    const wide next = d_place + wide{ d_step } * outputs;
    const auto read = static_cast<int64_t>((next - d_step) / d_item) + d_reach;
    return d_origin + (is_all ? read : std::max(read, first_item_for(next, d_step)));
}

int fractional_cursor::least_input() const
{
    return static_cast<int>(std::min<int64_t>(
        input_for(multiple_of(d_owner), final_items(d_owner).has_value()), INT_MAX));
}

int fractional_cursor::countable(int available) const
{
    const auto with_places = static_cast<int64_t>(INT64_MAX / d_item);
    return dsp::limit_to_32_bit_indices(
        std::min<int64_t>(available, d_origin + with_places), d_item_size);
}

int fractional_cursor::outputs(int room, int available, unsigned past) const
{
    const int multiple = multiple_of(d_owner);
    const int64_t items = countable(available) - d_origin;
    const wide open = std::max<wide>(0, wide{ items - d_reach + 1 } * d_item - d_place);
    wide possible = dsp::divide_up<wide>(open, d_step);
    // A tag that is seen after its output has gone would be lost.
    if (const auto left = final_items(d_owner); !left || *left - d_unconsumed > items) {
        const wide tagged = wide{ items } * d_item + d_tag_offset + d_step / 2 - d_place;
        possible = std::min(possible, tagged / d_step);
    }
    if (static_cast<int>(past) > d_origin || possible < multiple) {
        require_room_for(input_for(multiple, false) +
                         std::max<int64_t>(0, int64_t{ past } - d_origin));
    }
    return whole_call(
        d_owner, static_cast<int64_t>(std::min<wide>(room, possible)), d_item_size);
}

template <class OutputAt>
void fractional_cursor::move_to(uint64_t next,
                                uint64_t last_step,
                                int available,
                                unsigned past,
                                const OutputAt& output_at)
{
    const int64_t tagged = std::max(
        d_untagged,
        std::min<int64_t>(first_item_for(next, last_step), available - d_origin));
    d_tags.move(
        d_untagged,
        tagged,
        [&](int64_t item) { return output_at(item * d_item + d_tag_offset); },
        d_unconsumed);

    const auto passed = static_cast<int64_t>(next / d_item);
    const int64_t finished = std::min(passed, tagged);
    const int64_t kept = std::clamp<int64_t>(int64_t{ past } - d_origin, 0, finished);
    d_origin += static_cast<int>(kept);
    d_owner.set_history(std::max<unsigned>(past, d_origin) + 1);
    d_owner.consume_each(static_cast<int>(finished - kept));
    d_unconsumed += kept;
    d_untagged = tagged - finished;
    d_passed = passed - finished;
    d_place = next - finished * d_item;
}

void fractional_cursor::advance(int outputs, int available, unsigned past)
{
    move_to(places().at(outputs), d_step, available, past, [&](uint64_t place) {
        const uint64_t rounded = std::max(place + d_step / 2, d_place);
        return static_cast<int64_t>((rounded - d_place) / d_step);
    });
}

void fractional_cursor::advance(const std::vector<uint64_t>& places, int available)
{
    const uint64_t next = places.back();
    move_to(next, next - places[places.size() - 2], available, 0, [&](uint64_t place) {
        const auto after = std::lower_bound(places.begin(), places.end() - 1, place);
        const bool is_before =
            after != places.begin() && place - after[-1] < *after - place;
        return after - places.begin() - (is_before ? 1 : 0);
    });
}

} // namespace gr::cuda
