// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! The root of the power, which a single-pole filter has smoothed.
template <class T>
class CUDA_API rms : public sync_block
{
public:
    using sptr = std::shared_ptr<rms>;

    //! \param channels the length of the vectors on both ports; each index is a stream
    static sptr make(double alpha = 0.0001, int channels = 1);

    //! The average starts again from 0.
    virtual void set_alpha(double alpha) = 0;

protected:
    using device_block::device_block;
};

using rms_ff = rms<float>;
using rms_cf = rms<gr_complex>;

} // namespace gr::cuda
