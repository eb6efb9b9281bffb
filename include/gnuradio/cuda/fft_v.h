// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! An unnormalised FFT of each vector, of any size.
template <class T, bool Forward>
class CUDA_API fft_v : public sync_block
{
public:
    using sptr = std::shared_ptr<fft_v>;

    //! \param shift puts 0 Hz in the middle: of the output, or for an inverse of the
    //! input
    static sptr make(int fft_size,
                     const std::vector<float>& window,
                     bool shift = false,
                     int nthreads = 1);

    //! Refuses a window that is neither empty nor \p fft_size long, and returns false.
    virtual bool set_window(const std::vector<float>& window) = 0;
    //! The number has no effect.
    virtual void set_nthreads(int n) = 0;
    virtual int nthreads() const = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
