// SPDX-License-Identifier: GPL-3.0-or-later
#include "python.h"

#include "runtime/check.h"

#include <cstdio>

namespace gr::cuda::apps {

nlohmann::json run_python(const std::string& script,
                          const std::string& arguments,
                          const std::string& interpreter)
{
    const std::string command =
        interpreter + " " + arguments + " <<'END'\n" + script + "END\n";
    std::unique_ptr<FILE, int (*)(FILE*)> pipe(popen(command.c_str(), "r"), pclose);
    if (!pipe) {
        throw_errno("popen");
    }
    std::string printed;
    for (int letter = 0; (letter = std::fgetc(pipe.get())) != EOF;) {
        printed += static_cast<char>(letter);
    }
    if (pclose(pipe.release()) != 0) {
        return {};
    }
    // GNU Radio's log comes before the last line.
    return nlohmann::json::parse(
        printed.substr(printed.rfind('\n', printed.size() - 2) + 1));
}

} // namespace gr::cuda::apps
