// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! FM de-emphasis with the time constant \p tau, at \p fs samples a second.
class CUDA_API fm_deemph : public sync_block
{
public:
    using sptr = std::shared_ptr<fm_deemph>;

    //! \param channels the length of the vectors on both ports; each index is filtered
    //! alone
    static sptr make(double fs, double tau = 75e-6, int channels = 1);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
