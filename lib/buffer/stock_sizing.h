// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/position.h"

#include <gnuradio/block.h>

// GNU Radio's own sizing rules, by which we tell its defaults from a user's choices.
namespace gr::cuda::stock {

//! The items of a buffer about which nobody has asked anything.
position default_items(size_t item_size);

//! \p items, rounded up as a stock buffer is.
position page_rounded(position items, size_t item_size);

//! The fewest items that the scheduler lets \p writer produce in a call.
position smallest_call(const gr::block& writer);

//! The room on an output below which the scheduler blocks \p writer. Blocks change it as
//! they run: a tagged stream block asks for its next packet.
position least_space(const gr::block& writer);

//! The size that GNU Radio asks of a buffer that \p reader reads.
position items_for_reader(const gr::block& reader);

//! Whether \p writer's max_noutput_items is what GNU Radio gave it for these readers.
bool has_default_call_limit(gr::block& writer, const std::vector<block_sptr>& readers);

//! Whether GNU Radio stores each allocation as max_output_buffer (before 3.10.7).
bool stores_allocation_as_maximum();

//! The size that GNU Radio takes without a warning, when it has asked for \p items. On a
//! later run it rounds the stored maximum down to the output multiple, yet expects it
//! back.
position expected_items(gr::block& writer, position items);

} // namespace gr::cuda::stock
