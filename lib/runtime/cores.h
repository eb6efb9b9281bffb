// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <sched.h>

#include <optional>

namespace gr::cuda {

//! Those that this thread may run on. Nothing, on a machine with more than CPU_SETSIZE.
inline std::optional<int> allowed_cores()
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof(allowed), &allowed) == 0
               ? std::optional(CPU_COUNT(&allowed))
               : std::nullopt;
}

} // namespace gr::cuda
