// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! out = in0 & in1 & ...
template <class T>
class CUDA_API and_blk : public sync_block
{
public:
    using sptr = std::shared_ptr<and_blk>;

    static sptr make(size_t vlen = 1);

protected:
    using device_block::device_block;
};

using and_bb = and_blk<std::uint8_t>;
using and_ss = and_blk<std::int16_t>;
using and_ii = and_blk<std::int32_t>;

} // namespace gr::cuda
