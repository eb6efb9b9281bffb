// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! A block with a second-order loop, and the methods of gr::blocks::control_loop.
class CUDA_API control_loop : public sync_block
{
public:
    virtual void set_loop_bandwidth(float bw) = 0;
    virtual void set_damping_factor(float df) = 0;
    virtual void set_alpha(float alpha) = 0;
    virtual void set_beta(float beta) = 0;
    virtual void set_max_freq(float freq) = 0;
    virtual void set_min_freq(float freq) = 0;
    //! Derives alpha and beta from the bandwidth and the damping again.
    virtual void update_gains() = 0;

    virtual float get_loop_bandwidth() const = 0;
    virtual float get_damping_factor() const = 0;
    virtual float get_alpha() const = 0;
    virtual float get_beta() const = 0;
    virtual float get_max_freq() const = 0;
    virtual float get_min_freq() const = 0;

    // These wait for the work queued so far. They read the first channel, and write all.
    virtual float get_frequency() const = 0;
    virtual float get_phase() const = 0;
    virtual void set_frequency(float freq) = 0;
    virtual void set_phase(float phase) = 0;
    virtual void advance_loop(float error) = 0;
    virtual void phase_wrap() = 0;
    virtual void frequency_limit() = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
