// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Raises each input to a whole power. An exponent below 1 counts as 1.
class CUDA_API exponentiate_const_cci : public sync_block
{
public:
    using sptr = std::shared_ptr<exponentiate_const_cci>;

    static sptr make(int exponent, size_t vlen = 1);

    virtual void set_exponent(int exponent) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
