// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/control_loop.h>

namespace gr::cuda {

// Loops that lock to a tone. Frequencies are in radians for each item.

//! Gives its input with the tone moved to 0 Hz.
class CUDA_API pll_carriertracking_cc : public control_loop
{
public:
    using sptr = std::shared_ptr<pll_carriertracking_cc>;

    //! \param channels the length of the vectors on all ports; each index is a stream
    static sptr make(float loop_bw, float max_freq, float min_freq, int channels = 1);

    //! Of the first channel. This waits for the work queued so far.
    virtual bool lock_detector() const = 0;
    //! Whether to give zeros while out of lock. Both return their argument.
    virtual bool squelch_enable(bool enabled) = 0;
    virtual float set_lock_threshold(float threshold) = 0;

protected:
    using control_loop::control_loop;
};

//! Gives a clean copy of the tone.
class CUDA_API pll_refout_cc : public control_loop
{
public:
    using sptr = std::shared_ptr<pll_refout_cc>;

    //! \param channels the length of the vectors on all ports; each index is a stream
    static sptr make(float loop_bw, float max_freq, float min_freq, int channels = 1);

protected:
    using control_loop::control_loop;
};

//! Gives the tone's frequency.
class CUDA_API pll_freqdet_cf : public control_loop
{
public:
    using sptr = std::shared_ptr<pll_freqdet_cf>;

    //! \param channels the length of the vectors on all ports; each index is a stream
    static sptr make(float loop_bw, float max_freq, float min_freq, int channels = 1);

protected:
    using control_loop::control_loop;
};

} // namespace gr::cuda
