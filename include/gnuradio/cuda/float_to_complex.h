// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! out = in0 + i in1. The second input is optional.
class CUDA_API float_to_complex : public sync_block
{
public:
    using sptr = std::shared_ptr<float_to_complex>;

    static sptr make(size_t vlen = 1);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
