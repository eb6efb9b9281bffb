// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! out = in + k
template <class T>
class CUDA_API add_const : public sync_block
{
public:
    using sptr = std::shared_ptr<add_const>;

    static sptr make(T k);

    virtual T k() const = 0;
    virtual void set_k(T k) = 0;

protected:
    using device_block::device_block;
};

using add_const_bb = add_const<std::uint8_t>;
using add_const_ss = add_const<std::int16_t>;
using add_const_ii = add_const<std::int32_t>;
using add_const_ff = add_const<float>;
using add_const_cc = add_const<gr_complex>;

} // namespace gr::cuda
