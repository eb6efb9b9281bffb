// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>
#include <gnuradio/cuda/fixed_rate.h>

namespace gr::cuda {

//! An interpolating FIR filter.
template <class In, class Out, class Tap>
class CUDA_API interp_fir_filter : public block
{
public:
    using sptr = std::shared_ptr<interp_fir_filter>;

    //! \param channels the length of the vectors on both ports; each index is filtered
    //! alone
    static sptr make(int interpolation, const std::vector<Tap>& taps, int channels = 1);

    virtual std::vector<Tap> taps() const = 0;
    virtual void set_taps(const std::vector<Tap>& taps) = 0;
    virtual unsigned interpolation() const = 0;
    virtual void set_interpolation(unsigned /*interpolation*/) { refuse_new_rate(*this); }

protected:
    using device_block::device_block;
};

using interp_fir_filter_fff = interp_fir_filter<float, float, float>;
using interp_fir_filter_ccf = interp_fir_filter<gr_complex, gr_complex, float>;
using interp_fir_filter_ccc = interp_fir_filter<gr_complex, gr_complex, gr_complex>;
using interp_fir_filter_fcc = interp_fir_filter<float, gr_complex, gr_complex>;
using interp_fir_filter_fsf = interp_fir_filter<float, std::int16_t, float>;
using interp_fir_filter_scc = interp_fir_filter<std::int16_t, gr_complex, gr_complex>;

} // namespace gr::cuda
