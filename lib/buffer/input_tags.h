// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/block.h>

namespace gr::cuda {

/*!
 * gr::block::get_tags_in_range(), which is protected, for a block's helpers. The public
 * ones of block_detail and buffer_reader take other arguments after GNU Radio 3.10.
 */
inline void get_input_tags(std::vector<tag_t>& tags,
                           gr::block& reader,
                           unsigned input,
                           uint64_t begin,
                           uint64_t end)
{
    struct access : gr::block {
        using gr::block::get_tags_in_range;
    };
    void (gr::block::*const get)(std::vector<tag_t>&, unsigned, uint64_t, uint64_t) =
        &access::get_tags_in_range;
    (reader.*get)(tags, input, begin, end);
}

} // namespace gr::cuda
