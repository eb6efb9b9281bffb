// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! out = in0 / in1 / ... An integer divided by 0 gives 0.
template <class T>
class CUDA_API divide : public sync_block
{
public:
    using sptr = std::shared_ptr<divide>;

    static sptr make(size_t vlen = 1);

protected:
    using device_block::device_block;
};

using divide_ss = divide<std::int16_t>;
using divide_ii = divide<std::int32_t>;
using divide_ff = divide<float>;
using divide_cc = divide<gr_complex>;

} // namespace gr::cuda
