// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! out[n] is the sum of fftaps[k] * in[n - k], and for k > 0 of fbtaps[k] * out[n - k].
template <class Sample, class Tap>
class CUDA_API iir_filter : public sync_block
{
public:
    using sptr = std::shared_ptr<iir_filter>;

    //! \param oldstyle if false, the feedback is subtracted, as in SciPy and MATLAB
    //! \param channels the length of the vectors on both ports; each index is a stream
    static sptr make(const std::vector<Tap>& fftaps,
                     const std::vector<Tap>& fbtaps,
                     bool oldstyle = true,
                     int channels = 1);

    //! The filter starts again from rest.
    virtual void set_taps(const std::vector<Tap>& fftaps,
                          const std::vector<Tap>& fbtaps) = 0;

protected:
    using device_block::device_block;
};

using iir_filter_ffd = iir_filter<float, double>;
using iir_filter_ccf = iir_filter<gr_complex, float>;
using iir_filter_ccd = iir_filter<gr_complex, double>;
using iir_filter_ccc = iir_filter<gr_complex, gr_complex>;
using iir_filter_ccz = iir_filter<gr_complex, gr_complexd>;

} // namespace gr::cuda
