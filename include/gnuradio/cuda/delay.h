// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Puts \p delay zeros before each input. The message port `dly` changes that number.
class CUDA_API delay : public block
{
public:
    using sptr = std::shared_ptr<delay>;

    static sptr make(size_t itemsize, int delay);

    virtual int dly() const = 0;
    //! Puts in more zeros, or drops items.
    virtual void set_dly(int d) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
