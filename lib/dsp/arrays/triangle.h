// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cuda_runtime_api.h>

namespace gr::cuda::dsp {

//! Of the pairs row <= column of \p count things, in row-major order.
struct triangle {
    struct pair {
        unsigned row;
        unsigned column;
    };
    unsigned count;

    __host__ __device__ unsigned size() const { return count * (count + 1) / 2; }
    __host__ __device__ unsigned index_of(pair at) const
    {
        return at.row * (2 * count - at.row - 1) / 2 + at.column;
    }
    __host__ __device__ pair at(unsigned index) const
    {
        unsigned row = 0;
        for (; index >= count - row; ++row) {
            index -= count - row;
        }
        return { row, row + index };
    }
};

} // namespace gr::cuda::dsp
