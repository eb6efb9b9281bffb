// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

/*!
 * \brief Flat Rayleigh or Rician fading, as a sum of \p N sinusoids.
 *
 * \p fDTs is the largest Doppler shift, in turns a sample. With \p LOS there is a direct
 * path too, of \p K times the others' power. A seed gives the stock block's first phases,
 * and the same stream whatever the call sizes.
 */
class CUDA_API fading_model : public sync_block
{
public:
    using sptr = std::shared_ptr<fading_model>;

    static sptr
    make(unsigned N, float fDTs = 0.01F, bool LOS = true, float K = 4, uint32_t seed = 0);

    virtual float fDTs() const = 0;
    //! Sets the step to suit, too.
    virtual void set_fDTs(float fDTs) = 0;
    virtual float K() const = 0;
    virtual void set_K(float K) = 0;
    //! The paths' angles sweep to and fro, by half of this in radians a sample.
    virtual float step() const = 0;
    virtual void set_step(float step) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
