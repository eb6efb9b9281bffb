// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Unsigned I and Q bytes, as an RTL-SDR gives, to (byte - 127.5) / scale_factor.
class CUDA_API interleaved_uchar_to_complex : public sync_decimator
{
public:
    using sptr = std::shared_ptr<interleaved_uchar_to_complex>;

    //! \param vector_input whether an input item is a pair of bytes rather than one
    static sptr make(bool vector_input = false, float scale_factor = 1.0F);

    virtual void set_scale_factor(float new_value) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
