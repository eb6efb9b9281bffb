// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! out = |in|
class CUDA_API complex_to_mag : public sync_block
{
public:
    using sptr = std::shared_ptr<complex_to_mag>;

    static sptr make(size_t vlen = 1);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
