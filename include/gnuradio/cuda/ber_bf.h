// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

/*!
 * Compares two streams of packed bytes, and gives log10 of the bit error rate so far,
 * once a call. In \p test_mode it gives one value and ends: once there are \p
 * berminerrors errors, or some errors and a value below \p ber_limit.
 */
class CUDA_API ber_bf : public block
{
public:
    using sptr = std::shared_ptr<ber_bf>;

    static sptr
    make(bool test_mode = false, int berminerrors = 100, float ber_limit = -7.0);

    //! Waits for the queued work.
    virtual long total_errors() = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
