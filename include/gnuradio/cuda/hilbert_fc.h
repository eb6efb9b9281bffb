// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>
#include <gnuradio/fft/window.h>

namespace gr::cuda {

//! The analytic signal: the input, ntaps / 2 items late, and its Hilbert transform.
class CUDA_API hilbert_fc : public block
{
public:
    using sptr = std::shared_ptr<hilbert_fc>;

    /*!
     * \param ntaps an even number is raised by one
     * \param param the window's parameter, such as Kaiser's beta
     * \param channels the length of the vectors on both ports; each index is filtered
     * alone
     */
    static sptr make(int ntaps,
                     gr::fft::window::win_type window = gr::fft::window::WIN_HAMMING,
                     double param = 6.76,
                     int channels = 1);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
