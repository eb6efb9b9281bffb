// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>
#include <gnuradio/cuda/fixed_rate.h>

namespace gr::cuda {

//! A decimating FIR filter, in direct or FFT form, whichever is quicker.
template <class In, class Out, class Tap>
class CUDA_API fir_filter_blk : public block
{
public:
    using sptr = std::shared_ptr<fir_filter_blk>;

    //! \param channels the length of the vectors on both ports; each index is filtered
    //! alone
    static sptr make(int decimation, const std::vector<Tap>& taps, int channels = 1);

    virtual std::vector<Tap> taps() const = 0;
    virtual void set_taps(const std::vector<Tap>& taps) = 0;
    virtual unsigned decimation() const = 0;
    virtual void set_decimation(unsigned /*decimation*/) { refuse_new_rate(*this); }

protected:
    using device_block::device_block;
};

using fir_filter_fff = fir_filter_blk<float, float, float>;
using fir_filter_ccf = fir_filter_blk<gr_complex, gr_complex, float>;
using fir_filter_ccc = fir_filter_blk<gr_complex, gr_complex, gr_complex>;
using fir_filter_fcc = fir_filter_blk<float, gr_complex, gr_complex>;
using fir_filter_fsf = fir_filter_blk<float, std::int16_t, float>;
using fir_filter_scc = fir_filter_blk<std::int16_t, gr_complex, gr_complex>;

} // namespace gr::cuda
