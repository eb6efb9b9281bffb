// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Gives \p blocksize items to each output in turn.
class CUDA_API deinterleave : public block
{
public:
    using sptr = std::shared_ptr<deinterleave>;

    static sptr make(size_t itemsize, unsigned blocksize = 1);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
