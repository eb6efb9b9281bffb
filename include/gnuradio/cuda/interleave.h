// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Takes \p blocksize items from each input in turn.
class CUDA_API interleave : public block
{
public:
    using sptr = std::shared_ptr<interleave>;

    static sptr make(size_t itemsize, unsigned blocksize = 1);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
