// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>
#include <gnuradio/endianness.h>

namespace gr::cuda {

//! Cuts the bits of each input into chunks, one to an item.
template <class T>
class CUDA_API packed_to_unpacked : public block
{
public:
    using sptr = std::shared_ptr<packed_to_unpacked>;

    static sptr make(unsigned bits_per_chunk, endianness_t endianness);

protected:
    using device_block::device_block;
};

using packed_to_unpacked_bb = packed_to_unpacked<std::uint8_t>;
using packed_to_unpacked_ss = packed_to_unpacked<std::int16_t>;
using packed_to_unpacked_ii = packed_to_unpacked<std::int32_t>;

} // namespace gr::cuda
