// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! out = in0 + in1 + ...
template <class T>
class CUDA_API add_blk : public sync_block
{
public:
    using sptr = std::shared_ptr<add_blk>;

    static sptr make(size_t vlen = 1);

protected:
    using device_block::device_block;
};

using add_ss = add_blk<std::int16_t>;
using add_ii = add_blk<std::int32_t>;
using add_ff = add_blk<float>;
using add_cc = add_blk<gr_complex>;

} // namespace gr::cuda
