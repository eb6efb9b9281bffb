// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Keeps \p m of every \p n items, from \p offset on and wrapping round.
class CUDA_API keep_m_in_n : public block
{
public:
    using sptr = std::shared_ptr<keep_m_in_n>;

    static sptr make(size_t itemsize, int m, int n, int offset);

    //! Changes wait until m is at most n and the offset is below n.
    virtual void set_m(int m) = 0;
    virtual void set_n(int n) = 0;
    virtual void set_offset(int offset) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
