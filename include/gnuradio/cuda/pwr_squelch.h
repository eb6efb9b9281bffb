// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

/*!
 * \brief Passes the bursts in which the smoothed power reaches a threshold.
 *
 * With one channel, a burst's first item is tagged `squelch_sob` and its last
 * `squelch_eob`. So an item comes out once the next has come in, or the stream has ended.
 */
template <class T>
class CUDA_API pwr_squelch : public block
{
public:
    using sptr = std::shared_ptr<pwr_squelch>;

    /*!
     * \param ramp the items over which a burst rises and falls, as a raised cosine
     * \param gate whether the items between bursts are dropped, rather than made 0
     * \param channels the length of the vectors on both ports; each index is a stream.
     *        Several cannot be gated, and get no tags.
     */
    static sptr make(double db,
                     double alpha = 0.0001,
                     int ramp = 0,
                     bool gate = false,
                     int channels = 1);

    virtual double threshold() const = 0;
    virtual void set_threshold(double db) = 0;
    virtual void set_alpha(double alpha) = 0;
    virtual int ramp() const = 0;
    virtual void set_ramp(int ramp) = 0;
    virtual bool gate() const = 0;
    virtual void set_gate(bool gate) = 0;

    //! For a slider: the least threshold, the greatest, and a step.
    virtual std::vector<float> squelch_range() const = 0;

    //! Of the first channel. Waits for the work queued so far.
    virtual bool unmuted() const = 0;

protected:
    using device_block::device_block;
};

using pwr_squelch_ff = pwr_squelch<float>;
using pwr_squelch_cc = pwr_squelch<gr_complex>;

} // namespace gr::cuda
