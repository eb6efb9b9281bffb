// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Joins \p nitems_per_block items into one.
class CUDA_API stream_to_vector : public sync_decimator
{
public:
    using sptr = std::shared_ptr<stream_to_vector>;

    static sptr make(size_t itemsize, size_t nitems_per_block);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
