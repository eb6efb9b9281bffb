// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! The index of the largest value on any input, and on the second output that input.
template <class T>
class CUDA_API argmax : public sync_block
{
public:
    using sptr = std::shared_ptr<argmax>;

    static sptr make(size_t vlen);

protected:
    using device_block::device_block;
};

using argmax_ss = argmax<std::int16_t>;
using argmax_is = argmax<std::int32_t>;
using argmax_fs = argmax<float>;

} // namespace gr::cuda
