// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <nlohmann/json.hpp>

namespace gr::cuda::apps {

//! The JSON that \p script prints last, in the `python3` on PATH. Null if it fails.
//! All three are shell text, so none may come from a user.
nlohmann::json run_python(const std::string& script,
                          const std::string& arguments = "",
                          const std::string& interpreter = "python3 -");

} // namespace gr::cuda::apps
