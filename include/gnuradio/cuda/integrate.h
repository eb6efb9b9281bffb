// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! The sum of every \p decim items.
template <class T>
class CUDA_API integrate : public sync_decimator
{
public:
    using sptr = std::shared_ptr<integrate>;

    static sptr make(int decim, unsigned vlen = 1);

protected:
    using device_block::device_block;
};

using integrate_ss = integrate<std::int16_t>;
using integrate_ii = integrate<std::int32_t>;
using integrate_ff = integrate<float>;
using integrate_cc = integrate<gr_complex>;

} // namespace gr::cuda
