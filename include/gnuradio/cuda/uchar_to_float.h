// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! out = in
class CUDA_API uchar_to_float : public sync_block
{
public:
    using sptr = std::shared_ptr<uchar_to_float>;

    static sptr make();

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
