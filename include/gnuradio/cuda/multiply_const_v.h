// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! out[i] = in[i] * k[i], on vectors as long as \p k.
template <class T>
class CUDA_API multiply_const_v : public sync_block
{
public:
    using sptr = std::shared_ptr<multiply_const_v>;

    static sptr make(const std::vector<T>& k);

    virtual std::vector<T> k() const = 0;
    //! \p k must keep its length.
    virtual void set_k(const std::vector<T>& k) = 0;

protected:
    using device_block::device_block;
};

using multiply_const_vss = multiply_const_v<std::int16_t>;
using multiply_const_vii = multiply_const_v<std::int32_t>;
using multiply_const_vff = multiply_const_v<float>;
using multiply_const_vcc = multiply_const_v<gr_complex>;

} // namespace gr::cuda
