// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Gives each item \p repeat times. The message port `interpolation` changes that number.
class CUDA_API repeat : public block
{
public:
    using sptr = std::shared_ptr<repeat>;

    static sptr make(size_t itemsize, int repeat);

    virtual int interpolation() const = 0;
    virtual void set_interpolation(int interp) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
