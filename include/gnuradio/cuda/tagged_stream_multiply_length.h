// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Multiplies the value of each length tag, and drops the fraction.
class CUDA_API tagged_stream_multiply_length : public sync_block
{
public:
    using sptr = std::shared_ptr<tagged_stream_multiply_length>;

    static sptr make(size_t itemsize, const std::string& lengthtagname, double scalar);

    virtual void set_scalar(double scalar) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
