// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/span_table.h"
#include "dsp/digital/shift_register.h"

namespace gr::cuda::dsp {

//! Adds a register's sequence to the low bits of bytes. All calls must be on one stream.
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

private:
    //! Queues the words that hold the sequence's \p bits from word \p first on.
    void generate(growing_array<uint64_t>& key,
                  uint64_t first,
                  uint64_t bits,
                  cudaStream_t stream) const;

    shift_register d_lfsr;
    jump_table d_jumps;
    unsigned d_bits_per_byte;
    uint64_t d_period;
    shift_register::word_step d_first_word{};
    uint64_t d_position = 0; //!< in items, since the last reset
    growing_array<uint64_t> d_early_key;
    uint64_t d_early_bits = 0;          //!< that it holds, from the sequence's start
    growing_array<uint64_t> d_late_key; //!< for this call, if it is far from a reset
    std::vector<stretch> d_stretches;
    span_table<stretch> d_table;
};

} // namespace gr::cuda::dsp
