// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Gives each output one item of the vector.
class CUDA_API vector_to_streams : public sync_block
{
public:
    using sptr = std::shared_ptr<vector_to_streams>;

    static sptr make(size_t itemsize, size_t nstreams);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
