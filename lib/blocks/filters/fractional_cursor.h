// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "blocks/common/tag_mover.h"
#include "dsp/filters/fractional.h"

namespace gr::cuda {

//! The least and the most filters from one output to the next.
constexpr float least_fractional_step = 0x1p-16F;
constexpr float most_fractional_step = 0x1p28F;

inline uint64_t place_of_filters(float filters)
{
    return static_cast<int64_t>(filters * static_cast<float>(dsp::one_filter));
}

/*!
 * What filter_cursor is to a rational filter, for a resampler that steps through a bank
 * of filters by any amount. Tags follow the very places that the kernels are given, so
 * they cannot drift from their samples.
 */
class fractional_cursor
{
public:
    /*!
     * \p first is the first output's place, from 0 to one item. A tag lies that far after
     * its item, so the first item's goes to the first output.
     */
    fractional_cursor(gr::block& owner, unsigned filters, uint64_t first);

    //! An output waits for \p reach items, from the one at its place on.
    void set_step(uint64_t step, int64_t reach);

    //! The next output's place within its item.
    uint64_t phase() const { return d_place - d_passed * d_item; }
    void set_phase(uint64_t phase) { d_place = d_passed * d_item + phase; }

    void begin_run(int leading_zeros, unsigned past);
    int least_input() const;

    //! How many of \p available items kernels can count.
    int countable(int available) const;

    //! Throws unless a call can be shown \p items.
    void require_room_for(int64_t items) const;

    //! How many outputs the next call can make: whole multiples, perhaps none. Throws if
    //! the ring cannot hold what they need.
    int outputs(int room, int available, unsigned past) const;

    template <class T>
    dsp::filter_input<T> input(const void* items, int available, unsigned past) const
    {
        return { static_cast<const T*>(items),
                 static_cast<unsigned>(countable(available)),
                 d_origin - static_cast<int>(past) };
    }

    dsp::place_ramp places() const { return { d_place, d_step }; }

    //! Moves the tags, and consumes. \p outputs is above 0.
    void advance(int outputs, int available, unsigned past);

    //! Likewise, after outputs at \p places. The last of those is the next call's first.
    void advance(const std::vector<uint64_t>& places, int available);

private:
    using wide = __int128;

    //! The first item whose tags go to the output at \p place or a later one, if the
    //! output before is \p step earlier.
    int64_t first_item_for(wide place, uint64_t step) const;
    //! The input that \p outputs wait for. Unless it \p is_all, their tags count too.
    int64_t input_for(int outputs, bool is_all) const;

    //! output_at(place) is the output that is nearest to a place.
    template <class OutputAt>
    void move_to(uint64_t next,
                 uint64_t last_step,
                 int available,
                 unsigned past,
                 const OutputAt& output_at);

    gr::block& d_owner;
    const uint64_t d_item; //!< as a place
    const uint64_t d_tag_offset;
    const size_t d_item_size;
    uint64_t d_place; //!< of the next output
    uint64_t d_step = 0;
    int64_t d_reach = 1;
    int d_origin = 0;         //!< the index in the input of the item at place 0
    int64_t d_passed = 0;     //!< items before d_place that stay until their tags move
    int64_t d_untagged = 0;   //!< the first item whose tags have not moved, from d_origin
    int64_t d_unconsumed = 0; //!< by which the history has grown in this run
    tag_mover d_tags;
};

} // namespace gr::cuda
