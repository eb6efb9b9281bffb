// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! The largest value on any input: of the whole vector, or at each index.
template <class T>
class CUDA_API max_blk : public sync_block
{
public:
    using sptr = std::shared_ptr<max_blk>;

    //! \param vlen_out 1 or \p vlen
    static sptr make(size_t vlen, size_t vlen_out = 1);

protected:
    using device_block::device_block;
};

using max_ss = max_blk<std::int16_t>;
using max_ii = max_blk<std::int32_t>;
using max_ff = max_blk<float>;

} // namespace gr::cuda
