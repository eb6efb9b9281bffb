// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! out[n] = gain * arg(in[n] * conj(in[n - 1]))
class CUDA_API quadrature_demod_cf : public sync_block
{
public:
    using sptr = std::shared_ptr<quadrature_demod_cf>;

    //! \param channels the length of the vectors on both ports
    static sptr make(float gain, int channels = 1);

    virtual float gain() const = 0;
    virtual void set_gain(float gain) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
