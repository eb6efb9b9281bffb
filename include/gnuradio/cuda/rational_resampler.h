// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Changes the rate by interpolation / decimation.
template <class In, class Out, class Tap>
class CUDA_API rational_resampler : public block
{
public:
    using sptr = std::shared_ptr<rational_resampler>;

    //! \param taps empty to have them designed, for \p fractional_bw or else 0.4
    //! \param channels the length of the vectors on both ports; each index is filtered
    //! alone
    static sptr make(int interpolation,
                     int decimation,
                     const std::vector<Tap>& taps = {},
                     float fractional_bw = 0.0F,
                     int channels = 1);

    virtual std::vector<Tap> taps() const = 0;
    virtual void set_taps(const std::vector<Tap>& taps) = 0;
    virtual unsigned interpolation() const = 0;
    virtual unsigned decimation() const = 0;

protected:
    using device_block::device_block;
};

using rational_resampler_fff = rational_resampler<float, float, float>;
using rational_resampler_fcc = rational_resampler<float, gr_complex, gr_complex>;
using rational_resampler_ccf = rational_resampler<gr_complex, gr_complex, float>;
using rational_resampler_ccc = rational_resampler<gr_complex, gr_complex, gr_complex>;

} // namespace gr::cuda
