// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! An AGC whose gain moves at the attack rate while the output is far too loud.
template <class T>
class CUDA_API agc2 : public sync_block
{
public:
    using sptr = std::shared_ptr<agc2>;

    //! \param channels the length of the vectors on all ports; each index is a stream
    static sptr make(float attack_rate = 1e-1F,
                     float decay_rate = 1e-2F,
                     float reference = 1,
                     float gain = 1,
                     float max_gain = 0,
                     int channels = 1);

    virtual float attack_rate() const = 0;
    virtual float decay_rate() const = 0;
    virtual float reference() const = 0;
    virtual float max_gain() const = 0;
    virtual void set_attack_rate(float rate) = 0;
    virtual void set_decay_rate(float rate) = 0;
    virtual void set_reference(float reference) = 0;
    virtual void set_max_gain(float max_gain) = 0;

    //! The first channel's. This waits for the work queued so far.
    virtual float gain() const = 0;
    virtual void set_gain(float gain) = 0;

protected:
    using device_block::device_block;
};

using agc2_cc = agc2<gr_complex>;
using agc2_ff = agc2<float>;

} // namespace gr::cuda
