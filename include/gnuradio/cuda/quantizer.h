// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Rounds to a multiple of 2^(1 - bits), and saturates at 2^15 such steps from 0.
class CUDA_API quantizer : public sync_block
{
public:
    using sptr = std::shared_ptr<quantizer>;

    static sptr make(double bits = 16);

    virtual double get_bits() const = 0;
    virtual void set_bits(double bits) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
