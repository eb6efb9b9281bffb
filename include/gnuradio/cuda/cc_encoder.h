// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/api.h>
#include <gnuradio/fec/cc_common.h>
#include <gnuradio/fec/generic_encoder.h>

#include <vector>

namespace gr::cuda {

//! Defines a convolutional code for extended_encoder.
class CUDA_API cc_encoder
{
public:
    /*!
     * The result is GNU Radio's own encoder too, so stock blocks take it. There are
     * \p rate \p polys of up to \p k bits. A negative one inverts its symbols.
     */
    static fec::generic_encoder::sptr make(int frame_size,
                                           int k,
                                           int rate,
                                           const std::vector<int>& polys,
                                           int start_state = 0,
                                           cc_mode_t mode = CC_STREAMING,
                                           bool padded = false);
};

} // namespace gr::cuda
