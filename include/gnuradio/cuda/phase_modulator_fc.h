// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! out = exp(j * sensitivity * in)
class CUDA_API phase_modulator_fc : public sync_block
{
public:
    using sptr = std::shared_ptr<phase_modulator_fc>;

    static sptr make(double sensitivity);

    virtual double sensitivity() const = 0;
    virtual void set_sensitivity(double s) = 0;

    //! That of the newest sample. It waits for the work queued so far.
    virtual double phase() const = 0;
    //! Changes only what phase() gives, until the next sample.
    virtual void set_phase(double p) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
