// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! out = in0 - in1 - ...
template <class T>
class CUDA_API sub : public sync_block
{
public:
    using sptr = std::shared_ptr<sub>;

    static sptr make(size_t vlen = 1);

protected:
    using device_block::device_block;
};

using sub_ss = sub<std::int16_t>;
using sub_ii = sub<std::int32_t>;
using sub_ff = sub<float>;
using sub_cc = sub<gr_complex>;

} // namespace gr::cuda
