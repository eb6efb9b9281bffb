// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Mueller and Müller's symbol clock. The complex one's optional output is its error.
template <class T>
class CUDA_API clock_recovery_mm : public block
{
public:
    using sptr = std::shared_ptr<clock_recovery_mm>;

    //! \param channels the length of the vectors on all ports; each index is a stream
    static sptr make(float omega,
                     float gain_omega,
                     float mu,
                     float gain_mu,
                     float omega_relative_limit,
                     int channels = 1);

    virtual float gain_mu() const = 0;
    virtual float gain_omega() const = 0;
    virtual void set_gain_mu(float gain_mu) = 0;
    virtual void set_gain_omega(float gain_omega) = 0;
    //! Logs omega and mu after each call.
    virtual void set_verbose(bool verbose) = 0;

    // These wait for the work queued so far. They read the first channel, and write all.
    virtual float mu() const = 0;
    virtual float omega() const = 0;
    virtual void set_mu(float mu) = 0;
    virtual void set_omega(float omega) = 0;

protected:
    using device_block::device_block;
};

using clock_recovery_mm_cc = clock_recovery_mm<gr_complex>;
using clock_recovery_mm_ff = clock_recovery_mm<float>;

} // namespace gr::cuda
