// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/io_signature.h>

#include <climits>
#include <stdexcept>
#include <string>

namespace gr::cuda {

constexpr int any_number = io_signature::IO_INFINITE;

//! \p count values of \p value_size bytes as an item size. A refusal names \p argument.
inline int item_size(const char* argument, size_t count, size_t value_size = 1)
{
    const size_t most = INT_MAX / value_size;
    if (count == 0 || count > most) {
        throw std::invalid_argument(std::string(argument) + " must be from 1 to " +
                                    std::to_string(most) + ", not " +
                                    std::to_string(count));
    }
    return static_cast<int>(count * value_size);
}

inline io_signature::sptr ports(int least, int most, int item_size)
{
    return io_signature::make(least, most, item_size);
}

inline io_signature::sptr one_port(int item_size) { return ports(1, 1, item_size); }
inline io_signature::sptr no_ports() { return ports(0, 0, 0); }

} // namespace gr::cuda
