// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! out = n * log10(in) + k, where in is at least the smallest normal float.
class CUDA_API nlog10_ff : public sync_block
{
public:
    using sptr = std::shared_ptr<nlog10_ff>;

    static sptr make(float n = 1.0F, size_t vlen = 1, float k = 0.0F);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
