// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Joins an item of each input into a vector.
class CUDA_API streams_to_vector : public sync_block
{
public:
    using sptr = std::shared_ptr<streams_to_vector>;

    static sptr make(size_t itemsize, size_t nstreams);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
