// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>
#include <gnuradio/digital/constellation.h>

namespace gr::cuda {

/*!
 * \brief Gives each bit's log-likelihood ratio, the most significant first.
 *
 * The values are those of the constellation's soft_decision_maker(), so they follow the
 * release of GNU Radio. The constellation has one dimension, and is read when it or a
 * noise power is given.
 */
class CUDA_API constellation_soft_decoder_cf : public block
{
public:
    using sptr = std::shared_ptr<constellation_soft_decoder_cf>;

    static sptr make(const digital::constellation_sptr& constellation, float npwr = -1);

    virtual void set_constellation(const digital::constellation_sptr& constellation) = 0;

    //! A noise power of 0 or less changes nothing.
    virtual void set_npwr(float npwr) = 0;

    //! The outputs for each input, which the constellation decides. Any other is refused.
    virtual unsigned interpolation() const = 0;
    virtual void set_interpolation(unsigned interpolation) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
