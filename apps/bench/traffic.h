// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/basic_block.h>

namespace gr::cuda::bench {

struct fed_block {
    basic_block_sptr block;
    int inputs;
};

//! grc/generate/benchmarks.py writes these from the blocks' descriptions.
std::vector<fed_block> pointwise_blocks();
std::vector<fed_block> running_sum_blocks();

} // namespace gr::cuda::bench
