// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! A tone of \p sensitivity times the input, in radians a second.
template <class T>
class CUDA_API vco : public sync_block
{
public:
    using sptr = std::shared_ptr<vco>;

    //! \param channels the length of the vectors on both ports; each index is a stream
    static sptr
    make(double sampling_rate, double sensitivity, double amplitude, int channels = 1);

protected:
    using device_block::device_block;
};

using vco_f = vco<float>;
using vco_c = vco<gr_complex>;

} // namespace gr::cuda
