// SPDX-License-Identifier: GPL-3.0-or-later
#include "../python.h"
#include "row.h"

#include "runtime/check.h"

namespace gr::cuda::bench {

namespace {

nlohmann::json rates_by(const std::string& script,
                        const std::string& arguments,
                        const std::string& interpreter = "python3 -")
{
    auto rates = apps::run_python(script, arguments, interpreter);
    if (rates.is_null()) {
        throw error("This group takes a python3 with this module.");
    }
    return rates;
}

} // namespace

rows rows_from(const nlohmann::json& rates, double per_unit, const std::string& unit)
{
    rows figures;
    for (const auto& each : rates) {
        const auto [name, rate, reference, reference_name] =
            each.get<std::tuple<std::string, double, double, std::string>>();
        figures.push_back(
            { name, rate / per_unit, unit, reference / per_unit, reference_name });
    }
    return figures;
}

rows packet_rows(double seconds)
{
    const char* script =
#include "packets.inc"
        ;
    return rows_from(rates_by(script, std::to_string(seconds)), 1e6, "M/s");
}

rows receiver_rows(double seconds)
{
    const char* script =
#include "signals.inc"

#include "timing.inc"

#include "receivers.inc"
        ;
    const std::string duration = std::to_string(seconds);
    rows figures = rows_from(rates_by(script, "rates " + duration), giga, "Gsps");
    figures.push_back(rows_from(rates_by(script, "delay " + duration), 1e-3, "ms").at(0));
    return figures;
}

rows array_rows(double seconds)
{
    const char* script =
#include "timing.inc"

#include "arrays.inc"
        ;
    const std::string arguments =
        std::to_string(seconds) + " " + std::to_string(bare_memory_bytes(seconds));
    return rows_from(rates_by(script, arguments), giga, "Gsps each");
}

rows script_rows(double seconds)
{
    const char* script =
#include "timing.inc"

#include "stock_scripts.inc"
        ;
    constexpr int flowgraphs = 6;
    rows figures;
    for (int index = 0; index < flowgraphs; ++index) {
        const auto arguments = std::to_string(index) + " " + std::to_string(seconds);
        const auto [name, stock] =
            rates_by(script, arguments).get<std::pair<std::string, double>>();
        const double moved = rates_by(script, arguments, "gr_cuda_run /dev/stdin").at(1);
        figures.push_back({ name, moved / giga, "Gsps", stock / giga, "python3 alone" });
    }
    return figures;
}

rows family_rows(const std::string& family, double seconds)
{
    const char* script =
#include "library_rows.inc"

#include "signals.inc"

#include "library.inc"
        ;
    const auto rates = rates_by(script, family + " " + std::to_string(seconds));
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
