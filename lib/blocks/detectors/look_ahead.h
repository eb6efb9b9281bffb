// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "blocks/common/filter_cursor.h"

// A tag must be added with its item, or a reader may already be past it. So a block that
// needs the next item to know whether to tag this one leaves the newest in its input,
// until another comes or the stream has ended.
namespace gr::cuda {

//! What such a block's least_input() adds.
inline int items_to_look_ahead(const gr::block& reader)
{
    return final_items(reader) ? 0 : 1;
}

//! What a call must leave of the \p available items. They do not count the history.
inline int items_to_leave(const gr::block& reader, int available)
{
    const auto left = final_items(reader);
    return left && *left <= available ? 0 : 1;
}

} // namespace gr::cuda
