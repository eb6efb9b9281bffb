// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Gives one item to each output in turn.
class CUDA_API stream_to_streams : public sync_decimator
{
public:
    using sptr = std::shared_ptr<stream_to_streams>;

    static sptr make(size_t itemsize, size_t nstreams);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
