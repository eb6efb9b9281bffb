// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/common/packet_cursor.h"

#include "blocks/common/whole_calls.h"
#include "buffer/input_tags.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/cuda/cuda_error.h>

namespace gr::cuda {
namespace {

constexpr int64_t longest_packet = int64_t{ 1 } << 40;
constexpr int64_t endless_packet = INT64_MAX;

//! Half of a stock buffer, which any edge can show at once.
constexpr int64_t most_awaited_bytes = 32768;

} // namespace

packet_cursor::packet_cursor(gr::block& owner,
                             const packet_rule& rule,
                             const std::string& length_key)
    : d_owner(owner),
      d_rule(rule),
      d_length_key(length_key.empty() ? pmt::PMT_NIL : pmt::mp(length_key)),
      d_longest_awaited(most_awaited_bytes /
                        owner.input_signature()->sizeof_stream_item(0))
{
    owner.set_tag_propagation_policy(gr::block::TPP_CUSTOM);
}

void packet_cursor::begin_run()
{
    d_packet = {};
    d_stops_at_boundary = false;
    d_least_input = 1;
    d_untagged = 0;
}

bool packet_cursor::seek_boundary(int64_t inputs)
{
    if (d_packet.length == endless_packet) {
        const bool is_within_input =
            d_packet.made > d_rule.outputs_from(d_packet, d_packet.consumed);
        d_packet.length =
            dsp::divide_up(d_packet.consumed + (is_within_input ? 1 : 0), inputs) *
            inputs;
        if (d_packet.length == d_packet.consumed) {
            d_packet = { d_packet.start + d_packet.length };
        }
    }
    d_stops_at_boundary = d_packet.length > 0;
    return !d_stops_at_boundary;
}

int64_t packet_cursor::length_at(int input, std::vector<tag_t>::const_iterator& tag) const
{
    const uint64_t offset = d_owner.nitems_read(0) + input;
    int64_t length = 0;
    for (; tag != d_tags.end() && tag->offset <= offset; ++tag) {
        if (tag->offset == offset && tag->key == d_length_key) {
            length = pmt::is_integer(tag->value) ? pmt::to_long(tag->value) : 0;
        }
    }
    if (length < 1 || length > longest_packet) {
        throw error("a packet begins at item " + std::to_string(offset) +
                    ", which has no tag '" + pmt::symbol_to_string(d_length_key) +
                    "' with a length above 0. For a stream without packets, leave the "
                    "length tag's key empty.");
    }
    return length;
}

// Packets may begin at the first \p window inputs, whose tags have been fetched.
packet_cursor::outcome packet_cursor::cut_into_parts(int room, int window)
{
    d_parts.clear();
    outcome call{ 0, 0, d_packet };
    packet& now = call.next;
    for (auto tag = d_tags.cbegin(); call.outputs < room;) {
        const int left = d_available - call.consumed;
        if (now.length == 0) {
            if (d_stops_at_boundary || call.consumed >= window) {
                call.lacks_input = left == 0;
                break;
            }
            const int64_t length =
                is_tagged() ? length_at(call.consumed, tag) : endless_packet;
            if (length > left && length <= d_longest_awaited) {
                call.lacks_input = true;
                break;
            }
            now.length = length;
        }
        const auto inputs =
            static_cast<int>(std::min<int64_t>(left, now.length - now.consumed));
        const int64_t possible =
            d_rule.outputs_from(now, now.consumed + inputs) - now.made;
        const auto outputs =
            static_cast<int>(std::clamp<int64_t>(possible, 0, room - call.outputs));
        const bool ends = now.consumed + inputs == now.length && outputs == possible;
        const auto consumed = static_cast<int>(
            ends ? inputs
                 : std::min<int64_t>(
                       inputs, d_rule.input_at(now, now.made + outputs) - now.consumed));
        d_parts.push_back(
            { now, call.consumed, inputs, consumed, call.outputs, outputs });
        call.consumed += consumed;
        call.outputs += outputs;
        if (!ends) {
            now.consumed += consumed;
            now.made += outputs;
            call.lacks_input = outputs >= possible;
            break;
        }
        now = { now.start + now.length };
    }
    return call;
}

int packet_cursor::plan(int room, int available)
{
    d_available = available;
    const int multiple = multiple_of(d_owner);
    // Tags are dear to fetch, so it looks only about as far as there is room. That might
    // fall short of a multiple.
    const double fitting = room / d_owner.relative_rate() + 1;
    const int window =
        multiple == 1 && fitting < available ? static_cast<int>(fitting) : available;
    if (is_tagged()) {
        const uint64_t first = d_owner.nitems_read(0);
        get_input_tags(d_tags, d_owner, 0, first, first + window);
    }
    d_planned = cut_into_parts(room, window);
    if (const int spare = d_planned.outputs % multiple;
        spare > 0 && !d_stops_at_boundary) {
        const bool lacks_input = d_planned.lacks_input;
        d_planned = cut_into_parts(d_planned.outputs - spare, window);
        d_planned.lacks_input = lacks_input;
    }
    return d_planned.outputs;
}

void packet_cursor::write_lengths()
{
    tag_t tag;
    tag.key = d_length_key;
    int64_t last_length = 0;
    for (const packet_part& part : d_parts) {
        if (part.whole.made == 0 && part.outputs > 0) {
            const int64_t length = d_rule.outputs_from(part.whole, part.whole.length);
            if (length != std::exchange(last_length, length)) {
                tag.value = pmt::from_long(length);
            }
            tag.offset = d_owner.nitems_written(0) + part.first_output;
            d_owner.detail()->add_item_tag(0, tag);
        }
    }
}

// A tag moves in the first call that reads its item, since later its place may have gone.
void packet_cursor::move_tags()
{
    const packet_part& last = d_parts.back();
    int end = d_planned.consumed;
    if (last.consumed < last.inputs && last.outputs > 0) {
        const packet& open = d_planned.next;
        end += d_rule.place_of(open, open.consumed) < open.made ? 1 : 0;
    }
    const int begin = d_untagged;
    d_untagged = std::max(begin, end) - d_planned.consumed;
    if (begin >= end || d_owner.tag_propagation_policy() != gr::block::TPP_CUSTOM) {
        return;
    }
    block_detail& detail = *d_owner.detail();
    for (int port = 0; port < detail.ninputs(); ++port) {
        const uint64_t first = detail.nitems_read(port);
        get_input_tags(d_tags, d_owner, port, first + begin, first + end);
        const packet_part* part = d_parts.data();
        for (tag_t& tag : d_tags) {
            const auto index = static_cast<int>(tag.offset - first);
            while (index >= part->first_input + part->inputs) {
                ++part;
            }
            const packet& whole = part->whole;
            const int64_t input = whole.consumed + index - part->first_input;
            if (input == 0 && is_tagged() && tag.key == d_length_key) {
                continue;
            }
            int64_t place = d_rule.place_of(whole, input);
            if (is_tagged()) {
                place = std::min(place, d_rule.outputs_from(whole, whole.length) - 1);
            }
            tag.offset = detail.nitems_written(0) + part->first_output +
                         std::max<int64_t>(0, place - whole.made);
            for (int output = 0; output < detail.noutputs(); ++output) {
                detail.add_item_tag(output, tag);
            }
        }
    }
}

void packet_cursor::advance()
{
    if (!d_parts.empty()) {
        if (is_tagged()) {
            write_lengths();
        }
        move_tags();
    }
    d_owner.consume_each(d_planned.consumed);
    d_packet = d_planned.next;
    d_stops_at_boundary = false;
    const bool has_only_a_tail =
        d_packet.length > 0 && d_packet.consumed == d_packet.length;
    d_least_input = d_planned.lacks_input ? d_available - d_planned.consumed + 1
                    : has_only_a_tail     ? 0
                                          : 1;
}

} // namespace gr::cuda
