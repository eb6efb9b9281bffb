// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Passes the first \p nitems items and then ends the flowgraph. The output is optional.
class CUDA_API head : public sync_block
{
public:
    using sptr = std::shared_ptr<head>;

    static sptr make(size_t sizeof_stream_item, uint64_t nitems);

    virtual void reset() = 0;
    virtual void set_length(uint64_t nitems) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
