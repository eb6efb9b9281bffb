// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/digital/bit_division.h"

#include "runtime/device_table.h"

#include <cstdlib>

namespace gr::cuda::dsp {

// With no taps every carry is 0, whatever the factors are.
bit_divisor::bit_divisor(const shift_register& lfsr)
    : d_degree(lfsr.tap_count() > 0 ? lfsr.lag(0) : 1)
{
    for (unsigned tap = 0; tap < lfsr.tap_count(); ++tap) {
        d_lags |= uint64_t{ 1 } << (lfsr.lag(tap) - 1);
    }
    for (unsigned bit = 0; bit < d_degree; ++bit) { // as moved() takes that many steps
        d_identity = stepped_back(d_identity);
    }
}

uint64_t bit_divisor::stepped_back(uint64_t carry) const
{
    return (carry >> (d_degree - 1) & 1) != 0 ? (carry ^ d_lags) << 1 | 1 : carry << 1;
}

uint64_t bit_divisor::factor_for(int64_t steps) const
{
    uint64_t factor = d_identity;
    const uint64_t distance = std::abs(steps);
    for (unsigned bit = bits_for(distance + 1); bit-- > 0;) {
        factor = moved(factor, factor);
        if ((distance >> bit & 1) != 0) {
            factor = steps > 0 ? stepped(factor) : stepped_back(factor);
        }
    }
    return factor;
}

device_array<uint64_t>
bit_divisor::factors(int64_t first, int64_t stride, unsigned count) const
{
    const uint64_t onwards = factor_for(stride);
    std::vector<uint64_t> table{ factor_for(first) };
    while (table.size() < count) {
        table.push_back(moved(table.back(), onwards));
    }
    return device_table(table);
}

device_array<divided_nibble> divided_nibbles(const bit_divisor& divisor)
{
    std::vector<divided_nibble> table;
    for (unsigned place = 0; place < word_nibbles; ++place) {
        for (uint64_t value = 0; value < nibble_values; ++value) {
            divided_nibble result{ value << 4 * place, 0 };
            for (unsigned bit = 0; bit < 32; ++bit) {
                result.quotient |= (result.carry & 1) << bit;
                result.carry = divisor.stepped(result.carry);
            }
            table.push_back(result);
        }
    }
    return device_table(table);
}

} // namespace gr::cuda::dsp
