// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "formats/stream_facts.h"
#include "runtime/arguments.h"

namespace gr::cuda {

//! From a block's arguments. A rate of 0 is as none.
inline formats::stream_facts given_facts(std::optional<double> rate,
                                         std::optional<double> center)
{
    return { rate.value_or(0) != 0 ? std::optional(positive("rate", rate.value_or(0)))
                                   : std::nullopt,
             center ? std::optional(finite_value("center", *center)) : std::nullopt,
             {} };
}

} // namespace gr::cuda
