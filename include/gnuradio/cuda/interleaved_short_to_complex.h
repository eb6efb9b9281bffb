// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! 16-bit I and Q, divided by \p scale_factor.
class CUDA_API interleaved_short_to_complex : public sync_decimator
{
public:
    using sptr = std::shared_ptr<interleaved_short_to_complex>;

    //! \param vector_input whether an input item is a pair rather than one number
    //! \param swap whether Q comes first
    static sptr
    make(bool vector_input = false, bool swap = false, float scale_factor = 1.0F);

    virtual void set_swap(bool swap) = 0;
    virtual void set_scale_factor(float new_value) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
