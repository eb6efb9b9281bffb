// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/unroll.h"
#include "dsp/digital/shift_register.h"
#include "runtime/allocation.h"

/*
 * A feedback register divides its input by a polynomial over GF(2), as a CRC does, and
 * the bits that enter it are the quotient. All that the past leaves is a carry, which is
 * added to the next inputs. Without input a step multiplies the carry by a constant,
 * modulo the polynomial. So one multiplication moves it any number of steps on, or back.
 */
namespace gr::cuda::dsp {

//! A Carry is an unsigned integer of at least degree() bits.
class bit_divisor
{
public:
    explicit bit_divisor(const shift_register& lfsr);

    unsigned degree() const { return d_degree; }

    //! The lowest bit of \p carry, which has the input added, is the quotient's next.
    template <class Carry>
    __host__ __device__ Carry stepped(Carry carry) const
    {
        return carry >> 1 ^ ((carry & 1) != 0 ? static_cast<Carry>(d_lags) : 0);
    }

    //! Montgomery's product.
    template <class Carry>
    __host__ __device__ Carry moved(Carry carry, uint64_t factor) const
    {
        Carry product = 0;
        auto terms = static_cast<Carry>(factor);
        for (unsigned bit = 0; bit < d_degree; ++bit, terms >>= 1) {
            product = stepped<Carry>(product ^ ((terms & 1) != 0 ? carry : 0));
        }
        return product;
    }

    //! For moved(). It moves a carry back if \p steps is negative.
    uint64_t factor_for(int64_t steps) const;

    //! The factors for \p first steps, and then for each \p stride more.
    device_array<uint64_t> factors(int64_t first, int64_t stride, unsigned count) const;

private:
    uint64_t stepped_back(uint64_t carry) const;

    uint64_t d_lags = 0; //!< bit n stands for a lag of n + 1
    unsigned d_degree;
    uint64_t d_identity = 1;
};

//! What dividing 32 bits gives, if all but one nibble of them are zeros.
struct divided_nibble {
    uint64_t carry;
    uint32_t quotient;
};

constexpr unsigned word_nibbles = 8;
constexpr unsigned nibble_values = 16;

//! By the nibble's place, and then its value.
device_array<divided_nibble> divided_nibbles(const bit_divisor& divisor);

//! Divides 32 bits at a time. It lives in shared memory, where no two of its reads
//! collide.
template <class Carry>
class word_divider
{
public:
    //! Each \p thread of a tile calls this, and a barrier follows.
    __host__ __device__ void load(const divided_nibble* nibbles, unsigned thread)
    {
        if (thread < word_nibbles * nibble_values) {
            d_carries[thread] = static_cast<Carry>(nibbles[thread].carry);
            d_quotients[thread] = nibbles[thread].quotient;
        }
    }

    //! Returns the quotient, and updates \p carry.
    __host__ __device__ uint32_t divide(uint32_t input, Carry& carry) const
    {
        input ^= static_cast<uint32_t>(carry);
        carry = static_cast<Carry>(uint64_t{ carry } >> 32);
        uint32_t quotient = 0;
        GR_CUDA_UNROLL
        for (unsigned place = 0; place < word_nibbles; ++place) {
            const unsigned entry =
                place * nibble_values + (input >> 4 * place) % nibble_values;
            carry ^= d_carries[entry];
            quotient ^= d_quotients[entry];
        }
        return quotient;
    }

private:
    Carry d_carries[word_nibbles * nibble_values];
    uint32_t d_quotients[word_nibbles * nibble_values];
};

//! Calls \p act with a value of the narrowest Carry that suits \p divisor.
template <class Act>
void with_carry_type(const bit_divisor& divisor, const Act& act)
{
    if (divisor.degree() <= 32) {
        act(uint32_t{});
    } else {
        act(uint64_t{});
    }
}

} // namespace gr::cuda::dsp
