// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Changes the rate by any factor, with a bank of filters and a line between neighbours.
template <class In, class Out, class Tap>
class CUDA_API pfb_arb_resampler : public block
{
public:
    using sptr = std::shared_ptr<pfb_arb_resampler>;

    /*!
     * \param rate outputs for each input
     * \param taps a low-pass at \p filter_size times the input's rate, with that gain
     * \param channels the length of the vectors on both ports; each index is filtered
     * alone
     */
    static sptr make(float rate,
                     const std::vector<Tap>& taps,
                     int filter_size = 32,
                     int channels = 1);

    //! The taps of each of the filters.
    virtual std::vector<std::vector<Tap>> taps() const = 0;
    virtual void set_taps(const std::vector<Tap>& taps) = 0;
    virtual void print_taps() = 0;
    virtual unsigned taps_per_filter() const = 0;

    virtual void set_rate(float rate) = 0;
    //! The number of filters.
    virtual unsigned interpolation_rate() const = 0;
    //! The whole part and the fraction of the filters from one output to the next.
    virtual unsigned decimation_rate() const = 0;
    virtual float fractional_rate() const = 0;

    //! The next output's filter, as an angle from 0 to 2π.
    virtual float phase() const = 0;
    virtual void set_phase(float ph) = 0;

    //! In outputs.
    virtual int group_delay() const = 0;
    //! In radians, of a tone after group_delay() outputs.
    virtual float phase_offset(float freq, float fs) = 0;

protected:
    using device_block::device_block;
};

using pfb_arb_resampler_fff = pfb_arb_resampler<float, float, float>;
using pfb_arb_resampler_ccf = pfb_arb_resampler<gr_complex, gr_complex, float>;
using pfb_arb_resampler_ccc = pfb_arb_resampler<gr_complex, gr_complex, gr_complex>;

} // namespace gr::cuda
