// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! out = ~in
template <class T>
class CUDA_API not_blk : public sync_block
{
public:
    using sptr = std::shared_ptr<not_blk>;

    static sptr make(size_t vlen = 1);

protected:
    using device_block::device_block;
};

using not_bb = not_blk<std::uint8_t>;
using not_ss = not_blk<std::int16_t>;
using not_ii = not_blk<std::int32_t>;

} // namespace gr::cuda
