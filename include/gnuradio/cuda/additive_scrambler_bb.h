// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

/*!
 * Adds the sequence of a gr::digital::lfsr to the low bits of each byte. It starts afresh
 * at each tag with \p reset_tag_key or, without a key, after every \p count bytes. A
 * count of 0 is never.
 */
class CUDA_API additive_scrambler_bb : public sync_block
{
public:
    using sptr = std::shared_ptr<additive_scrambler_bb>;

    static sptr make(uint64_t mask,
                     uint64_t seed,
                     uint8_t len,
                     int64_t count = 0,
                     uint8_t bits_per_byte = 1,
                     const std::string& reset_tag_key = "");

    virtual uint64_t mask() const = 0;
    virtual uint64_t seed() const = 0;
    virtual uint8_t len() const = 0;
    virtual int64_t count() const = 0;
    virtual uint8_t bits_per_byte() = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
