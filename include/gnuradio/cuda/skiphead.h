// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Drops the first \p nitems_to_skip items, and their tags.
class CUDA_API skiphead : public block
{
public:
    using sptr = std::shared_ptr<skiphead>;

    static sptr make(size_t itemsize, uint64_t nitems_to_skip);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
