// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

/*!
 * \brief Correlates every pair of inputs, in each channel.
 *
 * Each input has vectors of \p channels complex values. Every \p length vectors give one:
 * for each channel, the pairs i <= j in row-major order, each the sum of x_i * conj(x_j).
 */
class CUDA_API cross_correlator : public block
{
public:
    using sptr = std::shared_ptr<cross_correlator>;

    static sptr make(int inputs, int channels, int64_t length);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
