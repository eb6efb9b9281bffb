// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>
#include <gnuradio/endianness.h>

namespace gr::cuda {

/*!
 * Regroups bytes of \p k bits into bytes of \p l bits. With a \p tsb_tag_key it does each
 * packet by itself, and fills its last byte with zeros or, if \p align_output, drops the
 * bits that are left over.
 */
class CUDA_API repack_bits_bb : public block
{
public:
    using sptr = std::shared_ptr<repack_bits_bb>;

    static sptr make(int k,
                     int l = 8,
                     const std::string& tsb_tag_key = "",
                     bool align_output = false,
                     endianness_t endianness = GR_LSB_FIRST);

    //! Holds from the next packet, or from where an input and an output next end
    //! together.
    virtual void set_k_and_l(int k, int l) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
