// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

/*!
 * \brief An AGC that takes its first gain from its first few items.
 *
 * After those, the gain moves towards reference / |in|: down at the attack rate, and up
 * at the decay rate. The output multiple is 4 * iir_update_decim.
 */
class CUDA_API agc3_cc : public sync_block
{
public:
    using sptr = std::shared_ptr<agc3_cc>;

    /*!
     * \param gain the first gain, if the stream begins with silence and has no max_gain
     * \param iir_update_decim the items from one change of the gain to the next
     * \param max_gain 0 for no limit
     * \param channels the length of the vectors on both ports; each index is a stream
     */
    static sptr make(float attack_rate = 1e-1F,
                     float decay_rate = 1e-2F,
                     float reference = 1,
                     float gain = 1,
                     int iir_update_decim = 1,
                     float max_gain = 0,
                     int channels = 1);

    virtual float attack_rate() const = 0;
    virtual void set_attack_rate(float rate) = 0;
    virtual float decay_rate() const = 0;
    virtual void set_decay_rate(float rate) = 0;
    virtual float reference() const = 0;
    virtual void set_reference(float reference) = 0;
    virtual float max_gain() const = 0;
    virtual void set_max_gain(float max_gain) = 0;

    //! The first channel's. This waits for the work queued so far.
    virtual float gain() const = 0;
    virtual void set_gain(float gain) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
