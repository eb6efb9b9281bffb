// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! out = conj(in)
class CUDA_API conjugate_cc : public sync_block
{
public:
    using sptr = std::shared_ptr<conjugate_cc>;

    static sptr make();

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
