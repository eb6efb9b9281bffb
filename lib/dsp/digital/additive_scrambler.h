// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/span_table.h"
#include "dsp/digital/bit_division.h"

namespace gr::cuda::dsp {

//! Adds a register's sequence to the low bits of bytes. Calls must be on one stream,
//! apart from those that stand alone.
class additive_scrambler
{
public:
    //! Items between two resets, or the call's ends.
    struct stretch {
        unsigned first_output;
        unsigned end;
    };

    //! The sequence starts afresh every \p period items, unless that is 0.
    additive_scrambler(const shift_register& lfsr,
                       uint64_t seed,
                       unsigned bits_per_byte,
                       uint64_t period);

    //! It also starts afresh at each of the \p resets, which rise and are below \p count.
    //! That is at most 2^27.
    void run(const uint8_t* in,
             uint8_t* out,
             unsigned count,
             const std::vector<unsigned>& resets,
             cudaStream_t stream);

    //! Whether such a call reads nothing that another writes, and so may overlap it.
    bool stands_alone(unsigned count, const std::vector<unsigned>& resets) const
    {
        return is_late() && opening_of(count, resets) == count;
    }

private:
    //! If so, the key up to the next reset is computed. If not, it is read from d_key.
    bool is_late() const;

    //! A call's items before its first reset.
    unsigned opening_of(unsigned count, const std::vector<unsigned>& resets) const;

    //! From the sequence's bit \p first on, 128 or more. A null \p in stands for zeros.
    void add_computed(const uint8_t* in,
                      uint8_t* out,
                      unsigned count,
                      uint64_t first,
                      unsigned bits_per_byte,
                      cudaStream_t stream) const;

    //! For the \p opening items, which go on from d_position, and then d_stretches.
    void add_kept(const uint8_t* in,
                  uint8_t* out,
                  unsigned count,
                  unsigned opening,
                  cudaStream_t stream);

    void keep_key(uint64_t bits, cudaStream_t stream);

    bit_divisor d_divisor;
    unsigned d_bits_per_byte;
    uint64_t d_period;
    device_array<divided_nibble> d_nibbles;
    device_array<uint64_t> d_on_to_runs;
    device_array<uint64_t> d_on_to_tiles;
    //! The sequence's first bits, which a seed's overhang may alter.
    std::array<uint32_t, 4> d_head{};
    uint64_t d_carry = 0;    //!< after those
    uint64_t d_position = 0; //!< in items, since the last reset
    growing_array<uint8_t> d_key;
    uint64_t d_key_bits = 0; //!< that it holds, from the sequence's start
    std::vector<stretch> d_stretches;
    span_table<stretch> d_table;
};

} // namespace gr::cuda::dsp
