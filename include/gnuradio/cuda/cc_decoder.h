// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/api.h>
#include <gnuradio/fec/cc_common.h>
#include <gnuradio/fec/generic_decoder.h>

#include <vector>

namespace gr::cuda {

//! Defines a convolutional code for extended_decoder.
class CUDA_API cc_decoder
{
public:
    /*!
     * The result is GNU Radio's own decoder too, so stock blocks take it. As there, \p k
     * is 7 and \p rate is 2. An \p end_state of -1 is unknown.
     */
    static fec::generic_decoder::sptr make(int frame_size,
                                           int k,
                                           int rate,
                                           const std::vector<int>& polys,
                                           int start_state = 0,
                                           int end_state = -1,
                                           cc_mode_t mode = CC_STREAMING,
                                           bool padded = false);
};

} // namespace gr::cuda
