// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Keeps the last of every \p n items.
class CUDA_API keep_one_in_n : public block
{
public:
    using sptr = std::shared_ptr<keep_one_in_n>;

    static sptr make(size_t itemsize, int n);

    //! Starts the count again.
    virtual void set_n(int n) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
