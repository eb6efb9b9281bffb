// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Copies its input \p iterations times over, and at least once, to keep the GPU busy.
class CUDA_API load : public sync_block
{
public:
    using sptr = std::shared_ptr<load>;

    //! \param use_cb has no effect: the ports are on the device either way
    static sptr make(size_t iterations, size_t itemsize, bool use_cb = true);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
