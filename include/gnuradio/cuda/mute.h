// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Zeros while muted, and else the input. The message port `set_mute` takes a bool.
template <class T>
class CUDA_API mute_blk : public sync_block
{
public:
    using sptr = std::shared_ptr<mute_blk>;

    static sptr make(bool mute = false);

    virtual bool mute() const = 0;
    virtual void set_mute(bool mute = false) = 0;

protected:
    using device_block::device_block;
};

using mute_ss = mute_blk<std::int16_t>;
using mute_ii = mute_blk<std::int32_t>;
using mute_ff = mute_blk<float>;
using mute_cc = mute_blk<gr_complex>;

} // namespace gr::cuda
