// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Gives the low \p k bits of each byte, one to a byte, the highest first.
class CUDA_API unpack_k_bits_bb : public sync_interpolator
{
public:
    using sptr = std::shared_ptr<unpack_k_bits_bb>;

    static sptr make(unsigned k);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
