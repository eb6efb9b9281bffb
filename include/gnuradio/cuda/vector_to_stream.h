// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Cuts each vector into \p nitems_per_block items.
class CUDA_API vector_to_stream : public sync_interpolator
{
public:
    using sptr = std::shared_ptr<vector_to_stream>;

    static sptr make(size_t itemsize, size_t nitems_per_block);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
