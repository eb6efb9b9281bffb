// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>
#include <gnuradio/digital/diff_coding_type.h>

namespace gr::cuda {

//! out[n] = (in[n] - in[n - 1]) mod modulus. NRZI inverts that bit.
class CUDA_API diff_decoder_bb : public sync_block
{
public:
    using sptr = std::shared_ptr<diff_decoder_bb>;

    static sptr make(unsigned modulus,
                     digital::diff_coding_type coding = digital::DIFF_DIFFERENTIAL);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
