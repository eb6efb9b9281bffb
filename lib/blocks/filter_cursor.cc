// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/filter_cursor.h"

#include "blocks/values.h"

#include <gnuradio/buffer_reader.h>
#include <gnuradio/cuda/cuda_error.h>

namespace gr::cuda {
namespace {

int64_t ceiling(int64_t number, int64_t divisor)
{
    return number / divisor + (number % divisor > 0 ? 1 : 0);
}

} // namespace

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

void filter_cursor::begin_run(int leading_zeros, unsigned past)
{
    require_room_for(past);
    d_newest = d_start == filter_start::on_zeros ? leading_zeros : static_cast<int>(past);
    d_phase = 0;
    d_unconsumed = 0;
}

void filter_cursor::require_room_for(unsigned past) const
{
    const int most = d_owner.detail()->input(0)->max_possible_items_available();
    if (const int64_t needed = past + items_for(1); needed > most) {
        throw error("it needs " + std::to_string(needed) +
                    " items at once, and its input holds " + std::to_string(most) +
                    ". Raise set_min_output_buffer() on the block before it.");
    }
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

int filter_cursor::least_input() const
{
    return static_cast<int>(d_newest + items_for(d_owner.output_multiple()));
}

int filter_cursor::outputs(int room, int available, unsigned past) const
{
    if (static_cast<int>(past) > d_newest) {
        require_room_for(past);
    }
    const int multiple = d_owner.output_multiple();
    const int64_t fresh = indexable(available - d_newest, d_in_size);
    const int most = indexable(
        std::min<int64_t>(room, (fresh * d_interpolation - place_of(0)) / d_decimation),
        d_out_size);
    return std::max(most / multiple, 1) * multiple;
}

void filter_cursor::advance(int outputs, unsigned past)
{
    // A tag goes to the nearest output, in the call that makes it: later it would be
    // lost.
    const auto first_item_for = [&](int64_t output) {
        return ceiling(2 * place_of(output) - d_decimation, 2 * d_interpolation);
    };
    d_tags.move(
        first_item_for(0),
        first_item_for(outputs),
        [&](int64_t item) {
            return (2 * (item * d_interpolation - place_of(0)) + d_decimation) /
                   (2 * d_decimation);
        },
        d_unconsumed);

    const int64_t passed = place_of(outputs) / d_interpolation;
    const int64_t kept = std::clamp<int64_t>(int64_t{ past } - d_newest, 0, passed);
    d_newest += static_cast<int>(kept);
    reserve(std::max<unsigned>(past, d_newest));
    d_owner.consume_each(static_cast<int>(passed - kept));
    d_unconsumed += kept;
    d_phase = (d_phase + int64_t{ outputs }) % d_interpolation;
}

} // namespace gr::cuda
