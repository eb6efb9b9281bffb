// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! out = |in|. The lowest integer stays as it is.
template <class T>
class CUDA_API abs_blk : public sync_block
{
public:
    using sptr = std::shared_ptr<abs_blk>;

    static sptr make(size_t vlen = 1);

protected:
    using device_block::device_block;
};

using abs_ss = abs_blk<std::int16_t>;
using abs_ii = abs_blk<std::int32_t>;
using abs_ff = abs_blk<float>;

} // namespace gr::cuda
