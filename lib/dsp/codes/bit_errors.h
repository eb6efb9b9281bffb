// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

namespace gr::cuda::dsp {

//! Adds to \p errors the bits in which \p count bytes of \p first and \p second differ.
void count_bit_errors(const uint8_t* first,
                      const uint8_t* second,
                      int count,
                      unsigned long long* errors,
                      cudaStream_t stream);

//! out = max(log10(errors / bits), least)
void write_error_rate(const unsigned long long* errors,
                      uint64_t bits,
                      float least,
                      float* out,
                      cudaStream_t stream);

} // namespace gr::cuda::dsp
