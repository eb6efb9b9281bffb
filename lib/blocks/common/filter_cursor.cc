// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/common/filter_cursor.h"

#include "blocks/common/whole_calls.h"

#include <gnuradio/buffer.h>
#include <gnuradio/buffer_reader.h>
#include <gnuradio/cuda/cuda_error.h>

namespace gr::cuda {
namespace {

int64_t ceiling(int64_t number, int64_t divisor)
{
    return number / divisor + (number % divisor > 0 ? 1 : 0);
}

} // namespace

void require_input_holds(const gr::block& reader, int64_t items)
{
    const int most = reader.detail()->input(0)->max_possible_items_available();
    if (items > most) {
        throw error("it needs " + std::to_string(items) +
                    " items at once, and its input holds " + std::to_string(most) +
                    ". Raise set_min_output_buffer() on the block before it.");
    }
}

// A buffer is also done when another of its readers is, so the writer has the last word.
std::optional<int64_t> final_items(const gr::block& reader)
{
    const buffer_reader_sptr input = reader.detail()->input(0);
    const gr::thread::scoped_lock lock(*input->mutex());
    if (!input->done() || !input->buffer()->link()->detail()->done()) {
        return std::nullopt;
    }
    return static_cast<int64_t>(input->buffer()->nitems_written() - input->nitems_read());
}

filter_cursor::filter_cursor(gr::block& owner,
                             unsigned interpolation,
                             unsigned decimation,
                             unsigned past,
                             filter_start start)
    : d_owner(owner),
      d_interpolation(interpolation),
      d_decimation(decimation),
      d_in_size(owner.input_signature()->sizeof_stream_item(0)),
      d_out_size(owner.output_signature()->sizeof_stream_item(0)),
      d_start(start),
      d_tags(owner)
{
    reserve(past);
    owner.set_relative_rate(interpolation, decimation);
}

void filter_cursor::reserve(unsigned past)
{
    if (d_start == filter_start::on_zeros) {
        d_owner.set_history(past + 1);
    }
}

void filter_cursor::set_rates(unsigned interpolation, unsigned decimation)
{
    if (interpolation != d_interpolation || decimation != d_decimation) {
        d_phase = d_phase * int64_t{ interpolation } / d_interpolation;
        d_interpolation = interpolation;
        d_decimation = decimation;
        d_owner.set_relative_rate(interpolation, decimation);
    }
}

void filter_cursor::begin_run(int leading_zeros, unsigned past)
{
    d_newest = d_start == filter_start::on_zeros ? leading_zeros : static_cast<int>(past);
    d_phase = 0;
    d_untagged = first_item_for(0);
    d_unconsumed = 0;
    require_room_for(past);
}

void filter_cursor::require_room_for(unsigned past) const
{
    require_input_holds(d_owner,
                        input_for(multiple_of(d_owner), false) - d_newest + past);
}

int64_t filter_cursor::place_of(int64_t output) const
{
    return d_phase * d_decimation % d_interpolation + output * d_decimation;
}

// As in a stock decimator, an output waits for all the items up to the next one.
int64_t filter_cursor::items_for(int64_t outputs) const
{
    return ceiling(place_of(outputs), d_interpolation);
}

int64_t filter_cursor::first_item_for(int64_t output) const
{
    return ceiling(2 * place_of(output) - d_decimation, 2 * d_interpolation);
}

// That is the items of two outputs, rounded down. So when it interpolates by more than 2
// it makes the outputs of one item beyond the stream, which we take to be 0.
int64_t filter_cursor::resampler_reach() const
{
    return std::max<int64_t>(1, d_newest + 2 * d_decimation / d_interpolation);
}

int64_t filter_cursor::input_for(int64_t outputs, bool is_all) const
{
    const int64_t usual = d_newest + items_for(outputs);
    if (d_start == filter_start::on_zeros) {
        return usual;
    }
    const int64_t stock = place_of(outputs - 1) / d_interpolation + resampler_reach();
    return is_all ? stock : std::max(stock, usual);
}

int64_t filter_cursor::outputs_from(int64_t input, bool is_all) const
{
    const auto places_in = [&](int64_t items) {
        return std::max<int64_t>(0, items * d_interpolation - place_of(0));
    };
    const int64_t usual = places_in(input - d_newest) / d_decimation;
    if (d_start == filter_start::on_zeros) {
        return usual;
    }
    const int64_t stock = ceiling(places_in(input - resampler_reach() + 1), d_decimation);
    return is_all ? stock : std::min(stock, usual);
}

std::optional<int64_t> filter_cursor::last_input() const
{
    return d_start == filter_start::on_zeros ? std::nullopt : final_items(d_owner);
}

int filter_cursor::least_input() const
{
    return static_cast<int>(std::min<int64_t>(
        input_for(multiple_of(d_owner), last_input().has_value()), INT_MAX));
}

int filter_cursor::outputs(int room, int available, unsigned past)
{
    const int multiple = multiple_of(d_owner);
    const auto left = last_input();
    const int64_t possible = outputs_from(available, left && *left <= available);
    if (static_cast<int>(past) > d_newest || possible < multiple) {
        require_room_for(past);
    }
    require_32_bit_multiple(items_for(multiple), d_in_size);
    const int64_t countable =
        dsp::limit_to_32_bit_indices(INT_MAX, d_in_size) * d_interpolation / d_decimation;
    d_available = available;
    return whole_call(
        d_owner,
        std::min<int64_t>({ room, possible, std::max<int64_t>(countable, multiple) }),
        d_out_size);
}

int filter_cursor::advance(int outputs, unsigned past)
{
    // A tag goes to the nearest output, in the call that makes it: later it would be
    // lost.
    const int64_t tagged = std::max(d_untagged, first_item_for(outputs));
    d_tags.move(
        d_untagged,
        tagged,
        [&](int64_t item) {
            return std::max<int64_t>(
                0,
                (2 * (item * d_interpolation - place_of(0)) + d_decimation) /
                    (2 * d_decimation));
        },
        d_unconsumed);

    const int64_t passed = place_of(outputs) / d_interpolation;
    const int64_t kept = std::clamp<int64_t>(int64_t{ past } - d_newest, 0, passed);
    d_newest += static_cast<int>(kept);
    reserve(std::max<unsigned>(past, d_newest));
    d_owner.consume_each(static_cast<int>(passed - kept));
    d_unconsumed += kept;
    d_untagged = tagged - passed;
    d_phase = (d_phase + int64_t{ outputs }) % d_interpolation;
    return static_cast<int>(passed - kept);
}

} // namespace gr::cuda
