// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Moves a gain by rate * (reference - |output|) at each item. A max_gain of 0 is none.
template <class T>
class CUDA_API agc : public sync_block
{
public:
    using sptr = std::shared_ptr<agc>;

    //! \param channels the length of the vectors on all ports; each index is a stream
    static sptr make(float rate = 1e-4F,
                     float reference = 1,
                     float gain = 1,
                     float max_gain = 0,
                     int channels = 1);

    virtual float rate() const = 0;
    virtual float reference() const = 0;
    virtual float max_gain() const = 0;
    virtual void set_rate(float rate) = 0;
    virtual void set_reference(float reference) = 0;
    virtual void set_max_gain(float max_gain) = 0;

    //! The first channel's. This waits for the work queued so far.
    virtual float gain() const = 0;
    virtual void set_gain(float gain) = 0;

protected:
    using device_block::device_block;
};

using agc_cc = agc<gr_complex>;
using agc_ff = agc<float>;

} // namespace gr::cuda
