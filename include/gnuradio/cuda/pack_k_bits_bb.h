// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Packs the lowest bits of \p k bytes into one, the first highest.
class CUDA_API pack_k_bits_bb : public sync_decimator
{
public:
    using sptr = std::shared_ptr<pack_k_bits_bb>;

    static sptr make(unsigned k);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
