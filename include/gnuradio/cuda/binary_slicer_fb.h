// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! 1 for an input of 0 or more, and else 0.
class CUDA_API binary_slicer_fb : public sync_block
{
public:
    using sptr = std::shared_ptr<binary_slicer_fb>;

    static sptr make();

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
