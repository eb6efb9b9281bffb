// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/digital/shift_register.h"

#include "runtime/device_table.h"

namespace gr::cuda::dsp {
namespace {

std::vector<uint64_t> jump_columns(const shift_register& lfsr)
{
    std::vector<uint64_t> columns(size_t{ word_bits } * lfsr.bits());
    const register_jumps known{ columns.data(), lfsr.bits() };
    for (size_t index = 0; index < columns.size(); ++index) {
        const unsigned power = index / lfsr.bits();
        columns[index] =
            power == 0 ? lfsr.step(uint64_t{ 1 } << index, 0).state
                       : known.by_power_of_two(columns[index - lfsr.bits()], power - 1);
    }
    return columns;
}

} // namespace

jump_table::jump_table(const shift_register& lfsr)
    : d_bits(lfsr.bits()),
      d_columns(jump_columns(lfsr)),
      d_on_device(device_table(d_columns))
{
}

} // namespace gr::cuda::dsp
