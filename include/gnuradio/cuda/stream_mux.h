// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Takes lengths[i] items from each input i in turn.
class CUDA_API stream_mux : public block
{
public:
    using sptr = std::shared_ptr<stream_mux>;

    static sptr make(size_t itemsize, const std::vector<int>& lengths);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
