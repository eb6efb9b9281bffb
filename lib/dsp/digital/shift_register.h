// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"

namespace gr::cuda::dsp {

constexpr unsigned word_bits = 64;

//! The feedback register of gr::digital::lfsr, which shifts towards its bit 0.
class shift_register
{
public:
    //! As gr::digital::lfsr counts it, \p length is one less than the register's bits.
    shift_register(uint64_t mask, unsigned length) : d_mask(mask), d_bits(length + 1)
    {
        for (unsigned bit = 0; bit < d_bits; ++bit) {
            if ((mask >> bit & 1) != 0) {
                d_lags[d_tap_count++] = d_bits - bit;
            }
        }
    }

    __host__ __device__ unsigned bits() const { return d_bits; }
    __host__ __device__ unsigned tap_count() const { return d_tap_count; }

    //! How many steps before the new bit a tap's bit came in. The longest is first.
    __host__ __device__ unsigned lag(unsigned tap) const { return d_lags[tap]; }

    //! A seed may have bits above the register. They are gone after 64 single steps.
    __host__ __device__ uint64_t fitted(uint64_t state) const
    {
        return state << (word_bits - d_bits) >> (word_bits - d_bits);
    }

    __host__ __device__ unsigned feedback(uint64_t state) const
    {
#ifdef __CUDA_ARCH__
        return __popcll(state & d_mask) & 1;
#else
        return __builtin_parityll(state & d_mask);
#endif
    }

    __host__ __device__ uint64_t shifted(uint64_t state, unsigned new_bit) const
    {
        return state >> 1 | uint64_t{ new_bit } << (d_bits - 1);
    }

    //! The inputs that take the register from rest to a fitted \p state, the first
    //! lowest.
    __host__ __device__ uint64_t inputs_to(uint64_t state) const
    {
        uint64_t inputs = state;
        for (unsigned tap = 0; tap < d_tap_count; ++tap) {
            inputs ^= state << (d_lags[tap] - 1) << 1;
        }
        return fitted(inputs);
    }

private:
    uint64_t d_mask;
    unsigned d_bits;
    unsigned d_tap_count = 0;
    uint8_t d_lags[word_bits] = {};
};

} // namespace gr::cuda::dsp
