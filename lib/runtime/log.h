// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/logger.h>

namespace gr::cuda {

//! The module's logger. It is never destroyed, so destructors may use it at exit.
inline gr::logger& module_log()
{
    static auto* const logger = new gr::logger("gr-cuda");
    return *logger;
}

} // namespace gr::cuda
