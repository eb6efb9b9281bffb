// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <optional>
#include <string>

namespace gr::cuda::apps {

enum class iq_format { cf32, cs16, cs8, cu8, wav };

//! Where a recording's samples are, and what is known of them.
struct recording {
    std::string path; //!< "-" for the standard input
    iq_format format;
    std::optional<double> rate;
    std::optional<double> center;
};

//! Goes by \p format if that is given, else by SigMF metadata or the extension.
recording identify(const std::string& path, const std::string& format);

//! Reads 2M, 2e6 and 2000000. A refusal names \p option.
double parse_hertz(const std::string& text, const char* option);

} // namespace gr::cuda::apps
