// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Drops its inputs on the device.
class CUDA_API null_sink : public sync_block
{
public:
    using sptr = std::shared_ptr<null_sink>;

    static sptr make(size_t sizeof_stream_item);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
