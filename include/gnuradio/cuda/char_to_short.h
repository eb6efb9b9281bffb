// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! out = in * 256
class CUDA_API char_to_short : public sync_block
{
public:
    using sptr = std::shared_ptr<char_to_short>;

    static sptr make(size_t vlen = 1);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
