// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Gives zeros while the power, which a single-pole filter smooths, is below a threshold.
class CUDA_API simple_squelch_cc : public sync_block
{
public:
    using sptr = std::shared_ptr<simple_squelch_cc>;

    //! \param channels the length of the vectors on both ports; each index is a stream
    static sptr make(double threshold_db, double alpha, int channels = 1);

    virtual double threshold() const = 0;
    virtual void set_threshold(double decibels) = 0;
    virtual void set_alpha(double alpha) = 0;

    //! For a slider: the least threshold, the greatest, and a step.
    virtual std::vector<float> squelch_range() const = 0;

    //! Of the first channel. Waits for the work queued so far.
    virtual bool unmuted() const = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
