// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Writes a matrix by rows and reads it by columns, or with \p deint the reverse.
class CUDA_API matrix_interleaver : public sync_block
{
public:
    using sptr = std::shared_ptr<matrix_interleaver>;

    static sptr make(size_t itemsize, int rows = 1, int cols = 1, bool deint = false);

    virtual void set_rowsandcols(int rows, int cols, bool deint) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
