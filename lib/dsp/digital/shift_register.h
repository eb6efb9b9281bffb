// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"
#include "runtime/allocation.h"

#include <vector>

/*
 * The feedback register of gr::digital::lfsr, which shifts towards its bit 0. It is
 * linear over GF(2), so it can take 64 steps at once, and skip any number of them.
 */
namespace gr::cuda::dsp {

constexpr unsigned word_bits = 64;

class shift_register
{
public:
    struct word_step {
        uint64_t output; //!< the 64 bits that left the register, the first lowest
        uint64_t state;
    };

    //! As gr::digital::lfsr counts it, \p length is one less than the register's bits.
    shift_register(uint64_t mask, unsigned length) : d_mask(mask), d_bits(length + 1)
    {
        for (unsigned bit = 0; bit < d_bits; ++bit) {
            if ((mask >> bit & 1) != 0) {
                d_taps[d_tap_count++] = bit;
                d_least_lag = d_bits - bit;
            }
        }
    }

    __host__ __device__ unsigned bits() const { return d_bits; }
    __host__ __device__ unsigned tap_count() const { return d_tap_count; }
    __host__ __device__ unsigned tap(unsigned number) const { return d_taps[number]; }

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

    //! 64 steps from a fitted \p state, each adding a bit of \p input to the feedback.
    __host__ __device__ word_step step(uint64_t state, uint64_t input) const
    {
        for (unsigned number = 0; number < d_tap_count; ++number) {
            input ^= state >> d_taps[number];
        }
        // With Q for the taps' delays, the new bits are the input over 1 + Q. That is the
        // input times (1 + Q)(1 + Q^2)(1 + Q^4)..., and squaring doubles each delay.
        for (unsigned squarings = 0; d_least_lag << squarings < word_bits; ++squarings) {
            const uint64_t factor = input;
            for (unsigned number = 0; number < d_tap_count; ++number) {
                const unsigned lag = (d_bits - d_taps[number]) << squarings;
                input ^= lag < word_bits ? factor << lag : 0;
            }
        }
        return { state | input << (d_bits - 1) << 1, input >> (word_bits - d_bits) };
    }

private:
    uint64_t d_mask;
    unsigned d_bits;
    unsigned d_tap_count = 0;
    unsigned d_least_lag = word_bits;
    uint8_t d_taps[word_bits] = {};
};

//! Runs a register on without input, by the matrices for 1, 2, 4... words of steps.
struct register_jumps {
    const uint64_t* columns;
    unsigned bits;

    __host__ __device__ uint64_t by_power_of_two(uint64_t state, unsigned power) const
    {
        uint64_t result = 0;
        for (unsigned bit = 0; bit < bits; ++bit) {
            result ^= columns[power * bits + bit] & (0 - (state >> bit & 1));
        }
        return result;
    }

    __host__ __device__ uint64_t by_words(uint64_t state, uint64_t words) const
    {
        for (unsigned power = 0; words != 0; ++power, words >>= 1) {
            state = (words & 1) != 0 ? by_power_of_two(state, power) : state;
        }
        return state;
    }
};

//! Owns those matrices.
class jump_table
{
public:
    explicit jump_table(const shift_register& lfsr);

    register_jumps on_host() const { return { d_columns.data(), d_bits }; }
    register_jumps on_device() const { return { d_on_device.data(), d_bits }; }

private:
    unsigned d_bits;
    std::vector<uint64_t> d_columns;
    device_array<uint64_t> d_on_device;
};

} // namespace gr::cuda::dsp
