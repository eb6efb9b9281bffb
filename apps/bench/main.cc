// SPDX-License-Identifier: GPL-3.0-or-later
#include "../command_line.h"
#include "row.h"

#include "runtime/backend_api.h"
#include "runtime/check.h"
#include "runtime/gpu_probe.h"

#include <gnuradio/constants.h>
#include <gnuradio/cuda/backend.h>

#include <nlohmann/json.hpp>
#include <spdlog/fmt/fmt.h>

#include <fstream>

namespace gr::cuda::bench {
namespace {

namespace po = apps::po;

struct group {
    std::string name;
    std::function<rows(double seconds)> measure;
};

group family(const std::string& name, const std::string& in_catalog = "")
{
    return { name, [=](double seconds) {
                return family_rows(in_catalog.empty() ? name : in_catalog, seconds);
            } };
}

const std::vector<group> groups{
    { "link", link_rows },
    { "stock", stock_ends_rows },
    { "chain", chain_rows },
    { "fusion", fusion_rows },
    { "latency", latency_rows },
    { "load", idle_load_rows },
    { "delay", gain_delay_rows },
    { "startup", startup_rows },
    family("pointwise"),
    family("sums", "statistics"),
    family("sources"),
    family("streams"),
    family("filters"),
    family("analog"),
    family("digital"),
    family("channels"),
    family("detectors"),
    family("codes"),
    family("spectra"),
    family("loops"),
    { "packets", packet_rows },
    { "receivers", receiver_rows },
    { "arrays", array_rows },
    { "scripts", script_rows },
    { "files", file_rows },
    { "network", network_rows },
    { "cub", cub_rows },
    { "dsp", dsp_rows },
    { "cpu", stock_dsp_rows },
    { "cupy", cupy_rows },
    { "fm", fm_band_rows },
    { "python", python_rows },
    { "expression", expression_rows },
    { "shapes", shape_rows },
    { "report", report_rows },
#ifdef GR_CUDA_HAS_DISPLAY
    { "pi", pi_rows },
    { "displays", display_rows },
#endif
};

struct arguments {
    double seconds = 1;
    std::vector<std::string> only;
    std::string json;
};

std::string group_names()
{
    std::string names;
    for (const group& each : groups) {
        names += (names.empty() ? "" : " ") + each.name;
    }
    return names;
}

std::vector<group> chosen_groups(const std::vector<std::string>& names)
{
    std::vector<group> chosen;
    for (const auto& name : names) {
        const auto match =
            std::find_if(groups.begin(), groups.end(), [&](const group& each) {
                return each.name == name;
            });
        if (match == groups.end()) {
            throw po::error("there is no group '" + name +
                            "'; --only takes: " + group_names());
        }
        chosen.push_back(*match);
    }
    return names.empty() ? groups : chosen;
}

std::string device_name()
{
    return active_backend().is_gpu() ? std::string(device_properties().name) : "no GPU";
}

nlohmann::json report(const std::string& group_name, const row& figure)
{
    nlohmann::json entry{ { "group", group_name },
                          { "name", figure.name },
                          { "value", figure.value },
                          { "unit", figure.unit } };
    std::cout << fmt::format(
        "{:46s} {:9.4g} {:9s}", figure.name, figure.value, figure.unit);
    if (figure.reference) {
        const double ratio = figure.value / *figure.reference;
        std::cout << fmt::format(
            " {:6.3f} x {:7.4g}  {:s}", ratio, *figure.reference, figure.reference_name);
        entry.update({ { "reference", *figure.reference },
                       { "reference_name", figure.reference_name },
                       { "ratio", ratio } });
    }
    std::cout << std::endl;
    return entry;
}

int run(const arguments& given)
{
    if (!(given.seconds > 0 && given.seconds <= 3600)) {
        throw po::error("--seconds takes a number above 0, up to 3600");
    }
    const auto chosen = chosen_groups(given.only);
    if (!given.json.empty() && !std::ofstream(given.json, std::ios::app)) {
        throw_errno("Writing " + given.json);
    }

    nlohmann::json results{ { "device", device_name() },
                            { "backend", backend() },
                            { "gnuradio", gr::version() } };
    std::cout << fmt::format(
        "{}, {} backend, GNU Radio {}\n", device_name(), backend(), gr::version());
    for (const group& each : chosen) {
        for (const row& figure : each.measure(given.seconds)) {
            results["rows"].push_back(report(each.name, figure));
        }
    }
    if (!given.json.empty() &&
        !(std::ofstream(given.json) << results.dump(2) << std::endl)) {
        throw_errno("Writing " + given.json);
    }
    return 0;
}

} // namespace
} // namespace gr::cuda::bench

int main(int argc, char** argv)
{
    using namespace gr::cuda::bench;
    arguments given;
    po::options_description options("options", 90);
    auto add = options.add_options();
    add("seconds",
        po::value(&given.seconds)->value_name("S"),
        "how long to measure each figure (default 1)");
    add("only",
        po::value(&given.only)->multitoken()->value_name("GROUP..."),
        ("of: " + group_names()).c_str());
    add("json",
        po::value(&given.json)->value_name("FILE"),
        "write the figures as JSON too");
    return gr::cuda::apps::run_main(
        argc,
        argv,
        "gr_cuda_bench",
        "Measures real flowgraphs, each beside a ceiling or peer from the same run.",
        options,
        [&] { return run(given); });
}
