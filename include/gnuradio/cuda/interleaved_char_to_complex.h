// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Signed I and Q bytes, divided by \p scale_factor.
class CUDA_API interleaved_char_to_complex : public sync_decimator
{
public:
    using sptr = std::shared_ptr<interleaved_char_to_complex>;

    //! \param vector_input whether an input item is a pair rather than one number
    static sptr make(bool vector_input = false, float scale_factor = 1.0F);

    virtual void set_scale_factor(float new_value) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
