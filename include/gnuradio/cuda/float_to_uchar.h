// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! out = in * scale + bias, rounded to the nearest and saturated.
class CUDA_API float_to_uchar : public sync_block
{
public:
    using sptr = std::shared_ptr<float_to_uchar>;

    static sptr make(size_t vlen = 1, float scale = 1.0F, float bias = 0.0F);

    virtual float scale() const = 0;
    virtual void set_scale(float scale) = 0;
    virtual float bias() const = 0;
    virtual void set_bias(float bias) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
