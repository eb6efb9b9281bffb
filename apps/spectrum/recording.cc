// SPDX-License-Identifier: GPL-3.0-or-later
#include "recording.h"

#include "runtime/check.h"

#include <boost/algorithm/string.hpp>
#include <boost/lexical_cast.hpp>
#include <boost/program_options/errors.hpp>
#include <nlohmann/json.hpp>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>

namespace gr::cuda::apps {
namespace {

namespace fs = std::filesystem;
using usage_error = boost::program_options::error;
using nlohmann::json;

// Extensions, and the values of --format.
const std::map<std::string, iq_format> format_names{
    { "cf32", iq_format::cf32 },  { "fc32", iq_format::cf32 },
    { "cfile", iq_format::cf32 }, { "cs16", iq_format::cs16 },
    { "sc16", iq_format::cs16 },  { "ci16", iq_format::cs16 },
    { "cs8", iq_format::cs8 },    { "sc8", iq_format::cs8 },
    { "ci8", iq_format::cs8 },    { "cu8", iq_format::cu8 },
    { "wav", iq_format::wav },
};

const std::map<std::string, iq_format> sigmf_datatypes{
    { "cf32_le", iq_format::cf32 }, { "ci16_le", iq_format::cs16 },
    { "ci8", iq_format::cs8 },      { "ci8_le", iq_format::cs8 },
    { "cu8", iq_format::cu8 },      { "cu8_le", iq_format::cu8 },
};

//! The other file of a SigMF pair, in the letter case of this one.
fs::path with_extension(fs::path path, const std::string& extension)
{
    const std::string own = path.extension();
    const bool is_upper = own == boost::to_upper_copy(own);
    return path.replace_extension(is_upper ? boost::to_upper_copy(extension) : extension);
}

std::optional<double> number_in(const json& object, const char* key)
{
    const json value = object.value(key, json());
    if (!value.is_null() && !value.is_number()) {
        throw error(std::string(key) + " is not a number");
    }
    return value.is_null() ? std::nullopt : std::optional(value.get<double>());
}

recording described_by(const json& metadata, const fs::path& data)
{
    const json& global = metadata.at("global");
    const auto datatype = global.at("core:datatype").get<std::string>();
    const auto known = sigmf_datatypes.find(datatype);
    if (known == sigmf_datatypes.end()) {
        throw error("core:datatype is " + datatype +
                    ", not cf32_le, ci16_le, ci8 or cu8");
    }
    if (number_in(global, "core:num_channels").value_or(1) != 1) {
        throw error("core:num_channels is not 1");
    }
    const fs::path name = global.value("core:dataset", data.filename().string());
    recording found{ data.parent_path() / name.filename(),
                     known->second,
                     number_in(global, "core:sample_rate"),
                     {} };
    if (found.rate.value_or(1) <= 0) {
        throw error("core:sample_rate is not above 0");
    }
    bool has_extras = number_in(global, "core:trailing_bytes").value_or(0) != 0;
    bool retunes = false;
    for (const json& capture : metadata.value("captures", json::array())) {
        const auto center = number_in(capture, "core:frequency");
        retunes |= found.center && center && center != found.center;
        found.center = found.center ? found.center : center;
        has_extras |= number_in(capture, "core:header_bytes").value_or(0) != 0;
    }
    if (has_extras) {
        throw error("core:header_bytes and core:trailing_bytes are not supported");
    }
    if (retunes) {
        std::cerr << "warning: the recording changes frequency; the axis is that of its "
                     "start\n";
    }
    return found;
}

recording read_sigmf(const fs::path& meta, const fs::path& data)
{
    std::ifstream file(meta);
    if (!file) {
        throw_errno("Reading " + meta.string());
    }
    try {
        return described_by(json::parse(file), data);
    } catch (const std::exception& cause) {
        throw error(meta.string() + " is bad SigMF metadata: " + cause.what());
    }
}

} // namespace

recording identify(const std::string& path, const std::string& format)
{
    const std::string extension =
        boost::to_lower_copy(fs::path(path).extension().string());
    if (extension == ".sigmf-meta" || extension == ".sigmf-data") {
        if (!format.empty()) {
            throw usage_error("a SigMF recording names its own format");
        }
        return extension == ".sigmf-meta"
                   ? read_sigmf(path, with_extension(path, ".sigmf-data"))
                   : read_sigmf(with_extension(path, ".sigmf-meta"), path);
    }
    const auto known =
        format_names.find(format.empty() ? extension.substr(extension.empty() ? 0 : 1)
                                         : boost::to_lower_copy(format));
    if (known == format_names.end()) {
        throw usage_error((format.empty() ? "the format of " + path + " is unknown"
                                          : "there is no format '" + format + "'") +
                          ": give --format cf32, cs16, cs8, cu8 or wav");
    }
    return { path, known->second, {}, {} };
}

double parse_hertz(const std::string& text, const char* option)
{
    const std::map<char, double> prefixes{
        { 'k', 1e3 }, { 'K', 1e3 }, { 'M', 1e6 }, { 'G', 1e9 }
    };
    std::string number = boost::trim_copy(text);
    if (boost::iends_with(number, "hz")) {
        number.resize(number.size() - 2);
    }
    double scale = 1;
    if (!number.empty() && prefixes.count(number.back()) != 0) {
        scale = prefixes.at(number.back());
        number.pop_back();
    }
    double value = 0;
    if (!boost::conversion::try_lexical_convert(boost::trim_copy(number), value) ||
        !std::isfinite(value * scale)) {
        throw usage_error(std::string(option) +
                          " takes hertz, as 2M, 2e6 or 2000000, not '" + text + "'");
    }
    return value * scale;
}

} // namespace gr::cuda::apps
