// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "blocks/common/tag_mover.h"
#include "dsp/common/indexing.h"

#include <optional>

namespace gr::cuda {

//! Throws unless the ring of \p reader's first input can show \p items at once.
void require_input_holds(const gr::block& reader, int64_t items);

//! How many items are left there, apart from the history, if no more will come.
std::optional<int64_t> final_items(const gr::block& reader);

/*!
 * What the first output's window holds, before its newest item. A filter that starts on
 * items is the stock resampler's twin, and ends a stream where that does.
 */
enum class filter_start { on_zeros, on_items };

/*!
 * Keeps the place of a filter in its input: the history, the resampling phase and the
 * tags.
 *
 * `past` is how many items a filter reads before the newest. It may change from call to
 * call and the stream does not slip: the history only grows, by consuming less, and until
 * it is long enough the oldest items count as zeros.
 */
class filter_cursor
{
public:
    filter_cursor(gr::block& owner,
                  unsigned interpolation,
                  unsigned decimation,
                  unsigned past,
                  filter_start start = filter_start::on_zeros);

    int least_input() const;

    //! Makes the block's history cover \p past items.
    void reserve(unsigned past);

    //! They hold from the next output on.
    void set_rates(unsigned interpolation, unsigned decimation);

    void begin_run(int leading_zeros, unsigned past);

    //! How many outputs the next call can make: whole multiples, perhaps none. Throws if
    //! the ring cannot hold the past.
    int outputs(int room, int available, unsigned past);

    template <class T>
    dsp::filter_input<T> input(const void* items, int outputs, unsigned past) const
    {
        return { static_cast<const T*>(items),
                 static_cast<unsigned>(
                     std::min<int64_t>(d_newest + items_for(outputs), d_available)),
                 d_newest - static_cast<int>(past) };
    }

    //! The next output's number, modulo the interpolation.
    unsigned phase() const { return d_phase; }

    //! Moves the tags, and consumes. \p outputs is above 0. Returns the items consumed.
    int advance(int outputs, unsigned past);

private:
    void require_room_for(unsigned past) const;

    //! Where \p output lies after the newest item, in items times the interpolation.
    int64_t place_of(int64_t output) const;
    int64_t items_for(int64_t outputs) const;
    //! The first item whose tags go to \p output or a later one.
    int64_t first_item_for(int64_t output) const;

    //! The input that \p outputs wait for, the past included.
    int64_t input_for(int64_t outputs, bool is_all) const;
    //! The reverse.
    int64_t outputs_from(int64_t input, bool is_all) const;
    //! What the stock resampler wants to see, from the start of an output's window on.
    int64_t resampler_reach() const;
    //! How many items are left, if no more will come and that lets more outputs out.
    std::optional<int64_t> last_input() const;

    gr::block& d_owner;
    int64_t d_interpolation;
    int64_t d_decimation;
    const size_t d_in_size;
    const size_t d_out_size;
    const filter_start d_start;
    int d_newest = 0; //!< the index in the input of the next output's newest item
    unsigned d_phase = 0;
    int d_available = 0;      //!< to this call
    int64_t d_untagged = 0;   //!< the first item whose tags have not moved, from d_newest
    int64_t d_unconsumed = 0; //!< by which the history has grown in this run
    tag_mover d_tags;
};

} // namespace gr::cuda
