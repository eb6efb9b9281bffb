// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! out = in / scale
class CUDA_API short_to_float : public sync_block
{
public:
    using sptr = std::shared_ptr<short_to_float>;

    static sptr make(size_t vlen = 1, float scale = 1.0F);

    virtual float scale() const = 0;
    virtual void set_scale(float scale) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
