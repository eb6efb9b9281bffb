// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"

// These work on whole words of bytes. As pointwise functors, they would take a register
// for each byte, and leave too few threads to keep the memory busy.
namespace gr::cuda::dsp {

enum class logic { complement, conjunction, disjunction, exclusion };

//! Combines \p count bytes of each input. The complement has one input.
void combine_bits(logic operation,
                  input_list inputs,
                  uint8_t* out,
                  unsigned count,
                  cudaStream_t stream);

//! out = table[in], with a \p table of 256 on the device.
void look_up_bytes(const uint8_t* table,
                   const uint8_t* in,
                   uint8_t* out,
                   unsigned count,
                   cudaStream_t stream);

} // namespace gr::cuda::dsp
