// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/arguments.h"

#include <gnuradio/io_signature.h>

namespace gr::cuda {

constexpr int any_number = io_signature::IO_INFINITE;

//! \p count values of \p value_size bytes as an item size. A refusal names \p argument.
inline int item_size(const char* argument, size_t count, size_t value_size = 1)
{
    return static_cast<int>(count_of(argument, static_cast<int64_t>(count), value_size) *
                            value_size);
}

inline io_signature::sptr ports(int least, int most, int item_size)
{
    return io_signature::make(least, most, item_size);
}

inline io_signature::sptr one_port(int item_size) { return ports(1, 1, item_size); }
inline io_signature::sptr no_ports() { return ports(0, 0, 0); }

} // namespace gr::cuda
