// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Gives 1 from a sample above \p hi until one below \p lo, and from then on 0.
class CUDA_API threshold_ff : public sync_block
{
public:
    using sptr = std::shared_ptr<threshold_ff>;

    static sptr make(float lo, float hi, float initial_state = 0);

    virtual float lo() const = 0;
    virtual void set_lo(float lo) = 0;
    virtual float hi() const = 0;
    virtual void set_hi(float hi) = 0;

    //! Waits for the work queued so far.
    virtual float last_state() const = 0;
    virtual void set_last_state(float last_state) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
