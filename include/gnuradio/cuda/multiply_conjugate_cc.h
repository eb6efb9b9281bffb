// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! out = in0 * conj(in1)
class CUDA_API multiply_conjugate_cc : public sync_block
{
public:
    using sptr = std::shared_ptr<multiply_conjugate_cc>;

    static sptr make(size_t vlen = 1);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
