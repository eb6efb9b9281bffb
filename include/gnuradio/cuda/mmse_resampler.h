// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

/*!
 * \brief Changes the rate by any factor, with GNU Radio's interpolator of 8 taps.
 *
 * An optional second input, of floats, gives the ratio at each item. A dict on the
 * message port `msg_in` sets `resamp_ratio` or `mu`.
 */
template <class T>
class CUDA_API mmse_resampler : public block
{
public:
    using sptr = std::shared_ptr<mmse_resampler>;

    /*!
     * \param phase_shift the first output's place between two items, from 0 to 1
     * \param resamp_ratio inputs for each output
     * \param channels the length of the samples' vectors; each index is filtered alone
     */
    static sptr make(float phase_shift, float resamp_ratio, int channels = 1);

    //! The next output's place between two items.
    virtual float mu() const = 0;
    virtual void set_mu(float mu) = 0;
    virtual float resamp_ratio() const = 0;
    virtual void set_resamp_ratio(float resamp_ratio) = 0;

protected:
    using device_block::device_block;
};

using mmse_resampler_cc = mmse_resampler<gr_complex>;
using mmse_resampler_ff = mmse_resampler<float>;

} // namespace gr::cuda
