// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>
#include <gnuradio/endianness.h>

namespace gr::cuda {

//! Fills items with the low bits of each input's items.
template <class T>
class CUDA_API unpacked_to_packed : public block
{
public:
    using sptr = std::shared_ptr<unpacked_to_packed>;

    static sptr make(unsigned bits_per_chunk, endianness_t endianness);

protected:
    using device_block::device_block;
};

using unpacked_to_packed_bb = unpacked_to_packed<std::uint8_t>;
using unpacked_to_packed_ss = unpacked_to_packed<std::int16_t>;
using unpacked_to_packed_ii = unpacked_to_packed<std::int32_t>;

} // namespace gr::cuda
