// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Undoes scrambler_bb, whose output lags by \p len + 1 bits.
class CUDA_API descrambler_bb : public sync_block
{
public:
    using sptr = std::shared_ptr<descrambler_bb>;

    static sptr make(uint64_t mask, uint64_t seed, uint8_t len);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
