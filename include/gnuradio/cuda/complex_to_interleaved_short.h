// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! I and Q in turn, times \p scale_factor, rounded to the nearest and saturated.
class CUDA_API complex_to_interleaved_short : public sync_interpolator
{
public:
    using sptr = std::shared_ptr<complex_to_interleaved_short>;

    //! \param vector whether an output item is a pair rather than one number
    static sptr make(bool vector = false, float scale_factor = 1.0F);

    virtual void set_scale_factor(float new_value) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
