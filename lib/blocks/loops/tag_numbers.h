// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/log.h"

#include <gnuradio/block.h>

#include <algorithm>
#include <cmath>
#include <optional>

// For the tags that tell a loop its phase or its timing.
namespace gr::cuda {

inline std::optional<float> number_in(const pmt::pmt_t& value)
{
    const bool is_number = pmt::is_real(value) || pmt::is_integer(value);
    const float number = is_number ? static_cast<float>(pmt::to_double(value)) : NAN;
    return std::isfinite(number) ? std::optional(number) : std::nullopt;
}

inline void warn_of_bad_tag(const gr::block& reader, const tag_t& tag, const char* wanted)
{
    module_log().warn("{} ignores the {} tag at item {}, which is not {}",
                      reader.alias(),
                      pmt::write_string(tag.key),
                      tag.offset,
                      wanted);
}

} // namespace gr::cuda
