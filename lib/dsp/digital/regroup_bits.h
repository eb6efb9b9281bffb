// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/span_table.h"

// Reads items as a stream of bits, and cuts that into other items. A call has fewer than
// 2^30 bits.
namespace gr::cuda::dsp {

//! The low bits of an item that count. Any beyond its type are zeros, or are dropped.
struct bit_format {
    unsigned bits; //!< from 1 to 32
    bool is_msb_first;
};

struct regrouping {
    bit_format from;
    bit_format to;
    unsigned item_size; //!< of both sides: 1, 2 or 4
};

//! Outputs that are cut from one run of inputs. Zeros follow those inputs.
struct bit_span {
    unsigned first_output;
    unsigned first_input;
    unsigned inputs;
    unsigned first_bit; //!< of the first input, in the stream's order
};

//! Queues \p count outputs. The first of the \p spans begins at output 0.
void regroup_bits(const regrouping& how,
                  const span_list<bit_span>& spans,
                  const void* in,
                  void* out,
                  unsigned count,
                  cudaStream_t stream);

//! Likewise for a call that has just one span, which begins with its first input.
inline void regroup_bits(const regrouping& how,
                         const void* in,
                         unsigned inputs,
                         void* out,
                         unsigned count,
                         cudaStream_t stream)
{
    regroup_bits(how, { { 0, 0, inputs, 0 }, nullptr, 1 }, in, out, count, stream);
}

} // namespace gr::cuda::dsp
