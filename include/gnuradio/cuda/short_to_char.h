// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! out = in / 256, rounded down.
class CUDA_API short_to_char : public sync_block
{
public:
    using sptr = std::shared_ptr<short_to_char>;

    static sptr make(size_t vlen = 1);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
