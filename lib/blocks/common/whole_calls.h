// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "blocks/common/values.h"
#include "runtime/arguments.h"

#include <gnuradio/block.h>

#include <numeric>

// The scheduler calls a block only for whole output multiples. One that makes part of a
// multiple shifts all the later ones, and so loses the end of its stream.
namespace gr::cuda {

//! set_alignment() sets output_multiple() too, but as a mere wish.
inline int multiple_of(const gr::block& owner)
{
    return owner.output_multiple_set() ? owner.output_multiple() : 1;
}

//! Throws unless kernels can count the \p items of \p size bytes that one multiple takes.
inline void require_32_bit_multiple(int64_t items, size_t size)
{
    if (items > static_cast<int64_t>(INT_MAX / size)) {
        throw std::invalid_argument("its output multiple takes calls of 2 GiB or more. "
                                    "Lower set_output_multiple().");
    }
}

//! The whole multiples in \p items of \p size bytes, as far as kernels can count them.
inline int whole_call(const gr::block& owner, int64_t items, size_t size)
{
    const int multiple = multiple_of(owner);
    if (items < multiple) {
        return 0;
    }
    require_32_bit_multiple(multiple, size);
    return std::max(dsp::limit_to_32_bit_indices(items, size) / multiple, 1) * multiple;
}

/*!
 * For a block that makes its outputs in groups. GNU Radio keeps one output multiple, so
 * the block's and the user's would overwrite each other.
 */
class shared_multiple
{
public:
    explicit shared_multiple(gr::block& owner) : d_owner(owner) {}

    //! Makes the multiple suit \p group and the user. Call it in check_topology() too,
    //! which comes after the user's last word and before the rings are sized.
    void suit(int64_t group)
    {
        if (multiple_of(d_owner) != d_both) {
            d_users = multiple_of(d_owner);
        }
        d_both =
            static_cast<int>(within("the output multiple", std::lcm(d_users, group), 1));
        if (d_both != multiple_of(d_owner)) {
            d_owner.set_output_multiple(d_both);
        }
    }

private:
    gr::block& d_owner;
    int64_t d_users = 1;
    int d_both = 1;
};

} // namespace gr::cuda
