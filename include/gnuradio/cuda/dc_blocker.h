// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Takes from each sample the mean around it: a moving average of \p D, applied twice, or
//! in the long form four times.
template <class T>
class CUDA_API dc_blocker : public block
{
public:
    using sptr = std::shared_ptr<dc_blocker>;

    //! \param channels the length of the vectors on both ports; each index is a stream
    static sptr make(int D = 32, bool long_form = true, int channels = 1);

    virtual int group_delay() = 0;

protected:
    using device_block::device_block;
};

using dc_blocker_ff = dc_blocker<float>;
using dc_blocker_cc = dc_blocker<gr_complex>;

} // namespace gr::cuda
