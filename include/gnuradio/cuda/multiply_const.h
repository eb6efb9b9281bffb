// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! out = in * k
template <class T>
class CUDA_API multiply_const : public sync_block
{
public:
    using sptr = std::shared_ptr<multiply_const>;

    static sptr make(T k, size_t vlen = 1);

    virtual T k() const = 0;
    virtual void set_k(T k) = 0;

protected:
    using device_block::device_block;
};

using multiply_const_ss = multiply_const<std::int16_t>;
using multiply_const_ii = multiply_const<std::int32_t>;
using multiply_const_ff = multiply_const<float>;
using multiply_const_cc = multiply_const<gr_complex>;

} // namespace gr::cuda
