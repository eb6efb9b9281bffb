// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>
#include <gnuradio/cuda/single_pole_iir_filter_ff.h>

namespace gr::cuda {

//! out[n] = (1 - alpha) * out[n - 1] + alpha * in[n], at each index of the vector.
class CUDA_API single_pole_iir_filter_cc : public sync_block
{
public:
    using sptr = std::shared_ptr<single_pole_iir_filter_cc>;

    static sptr make(double alpha, unsigned vlen = 1);

    virtual void set_taps(double alpha) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
