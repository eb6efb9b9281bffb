// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! out = in0 * in1 * ...
template <class T>
class CUDA_API multiply : public sync_block
{
public:
    using sptr = std::shared_ptr<multiply>;

    static sptr make(size_t vlen = 1);

protected:
    using device_block::device_block;
};

using multiply_ss = multiply<std::int16_t>;
using multiply_ii = multiply<std::int32_t>;
using multiply_ff = multiply<float>;
using multiply_cc = multiply<gr_complex>;

} // namespace gr::cuda
