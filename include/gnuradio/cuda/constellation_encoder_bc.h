// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>
#include <gnuradio/digital/constellation.h>

namespace gr::cuda {

/*!
 * \brief Gives the constellation's points for each symbol value.
 *
 * A value that the constellation lacks gives zeros. The constellation is read when it is
 * given.
 */
class CUDA_API constellation_encoder_bc : public block
{
public:
    using sptr = std::shared_ptr<constellation_encoder_bc>;

    static sptr make(const digital::constellation_sptr& constellation);

    virtual void set_constellation(const digital::constellation_sptr& constellation) = 0;

    //! The outputs for each input, which the constellation decides. Any other is refused.
    virtual unsigned interpolation() const = 0;
    virtual void set_interpolation(unsigned interpolation) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
