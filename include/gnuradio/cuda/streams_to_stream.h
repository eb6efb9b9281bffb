// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Takes one item from each input in turn.
class CUDA_API streams_to_stream : public sync_interpolator
{
public:
    using sptr = std::shared_ptr<streams_to_stream>;

    static sptr make(size_t itemsize, size_t nstreams);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
