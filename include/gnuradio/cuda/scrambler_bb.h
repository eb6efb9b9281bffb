// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! A self-synchronising scrambler of bits. The arguments are gr::digital::lfsr's.
class CUDA_API scrambler_bb : public sync_block
{
public:
    using sptr = std::shared_ptr<scrambler_bb>;

    static sptr make(uint64_t mask, uint64_t seed, uint8_t len);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
