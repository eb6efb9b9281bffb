// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <nlohmann/json.hpp>

namespace gr::cuda::apps {

//! The JSON that \p script prints last, in the `python3` on PATH. Null if it fails.
nlohmann::json run_python(const std::string& script, double argument = 0);

} // namespace gr::cuda::apps
