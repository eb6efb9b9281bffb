// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

/*!
 * \brief Random integers from \p minimum up to \p maximum, which is left out.
 *
 * A seed gives the same stream whatever the call sizes, though not the stock block's.
 * Seed 0 gives a different stream each time.
 */
template <class T>
class CUDA_API random_uniform_source : public sync_block
{
public:
    using sptr = std::shared_ptr<random_uniform_source>;

    static sptr make(int minimum, int maximum, int seed);

protected:
    using device_block::device_block;
};

using random_uniform_source_b = random_uniform_source<std::uint8_t>;
using random_uniform_source_s = random_uniform_source<std::int16_t>;
using random_uniform_source_i = random_uniform_source<std::int32_t>;

} // namespace gr::cuda
