// SPDX-License-Identifier: GPL-3.0-or-later
#include "../python.h"
#include "row.h"

#include "runtime/check.h"

namespace gr::cuda::bench {

rows family_rows(const std::string& family, double seconds)
{
    const char* script =
#include "library_rows.inc"

#include "library.inc"
        ;
    const auto rates = apps::run_python(script, family + " " + std::to_string(seconds));
    if (rates.is_null()) {
        throw error("The figures of single blocks take a python3 with this module.");
    }
    const double bandwidth = bare_memory_bytes(seconds);
    rows figures;
    for (const auto& each : rates) {
        const auto [name, samples, bytes, stock] =
            each.get<std::tuple<std::string, double, double, double>>();
        const double rate = samples / giga;
        figures.push_back(
            { name, rate, "Gsps", rate * bandwidth / bytes, "memory bandwidth" });
        if (stock > 0) {
            figures.push_back({ name, rate, "Gsps", stock / giga, "stock block" });
        }
    }
    return figures;
}

} // namespace gr::cuda::bench
