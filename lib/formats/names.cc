// SPDX-License-Identifier: GPL-3.0-or-later
#include "formats/names.h"

#include "runtime/arguments.h"

#include <boost/algorithm/string/case_conv.hpp>

#include <charconv>
#include <map>
#include <sstream>
#include <vector>

namespace gr::cuda::formats {
namespace {

using dsp::number_kind;

constexpr const char* usual_formats =
    "cf32, cs16, cs8, cu8 or a SigMF datatype such as ci16_be";

std::map<std::string, dsp::sample_format> known_formats()
{
    std::map<std::string, dsp::sample_format> known;
    const auto add = [&](number_kind kind, std::initializer_list<unsigned> sizes) {
        for (const unsigned bits : sizes) {
            for (const bool is_complex : { false, true }) {
                const dsp::sample_format little{ kind, bits, false, is_complex };
                const std::string stem =
                    sigmf_datatype(little).substr(0, bits == 8 ? 3 : 4);
                known[sigmf_datatype(little)] = known[stem + "_le"] = little;
                known[stem + "_be"] = { kind, bits, bits > 8, is_complex };
            }
        }
    };
    add(number_kind::floating, { 32, 64 });
    add(number_kind::signed_integer, { 8, 16, 32 });
    add(number_kind::unsigned_integer, { 8, 16, 32 });

    const auto alias = [&](const char* datatype,
                           std::initializer_list<const char*> names) {
        for (const char* name : names) {
            known[name] = known.at(datatype);
        }
    };
    // URH's `complex16s` counts the bits of I and Q together, and so does `c64`.
    alias("cf32_le", { "cf32", "fc32", "cfile", "complex", "c64" });
    alias("cf64_le", { "cf64", "fc64" });
    alias("ci32_le", { "ci32", "cs32", "sc32" });
    alias("ci16_le", { "ci16", "cs16", "sc16", "complex32s" });
    alias("cu16_le", { "cu16", "complex32u" });
    alias("ci8", { "cs8", "sc8", "complex16s" });
    alias("cu8", { "complex16u" });
    return known;
}

//! The number in \p word, if \p unit follows it and nothing else.
std::optional<double>
number_before(const std::string& word, const char* unit, double scale)
{
    double value = 0;
    const auto [rest, failure] = std::from_chars(
        word.data(), word.data() + word.size(), value, std::chars_format::fixed);
    const bool is_so =
        failure == std::errc{} && std::isdigit(word[0]) != 0 && std::string(rest) == unit;
    // 433.92 times a million is not quite a whole number.
    return is_so ? std::optional(std::round(value * scale * 1e3) / 1e3) : std::nullopt;
}

std::optional<double> hertz_in(const std::string& word)
{
    for (const auto& [unit, scale] :
         { std::pair{ "hz", 1.0 }, { "khz", 1e3 }, { "mhz", 1e6 } }) {
        if (const auto hertz = number_before(word, unit, scale)) {
            return hertz;
        }
    }
    return std::nullopt;
}

bool begins_with_date(const std::string& word)
{
    return word.size() >= 8 && word.find_first_not_of("0123456789") >= 8;
}

} // namespace

std::optional<dsp::sample_format> format_named(const std::string& name)
{
    static const auto known = known_formats();
    const auto found = known.find(boost::to_lower_copy(name));
    return found != known.end() ? std::optional(found->second) : std::nullopt;
}

dsp::sample_format required_format(const std::string& name)
{
    const auto format = format_named(name);
    require(format.has_value(),
            "format '" + name + "' is unknown: give " + usual_formats);
    return *format;
}

std::string unknown_format_of(const std::filesystem::path& path)
{
    return "the format of " + path.string() +
           " is unknown: give a format, such as wav, " + usual_formats;
}

std::string sigmf_datatype(const dsp::sample_format& format)
{
    const char* kind = format.kind == number_kind::floating         ? "f"
                       : format.kind == number_kind::signed_integer ? "i"
                                                                    : "u";
    const char* order = format.bits == 8 ? "" : format.is_big_endian ? "_be" : "_le";
    return (format.is_complex ? "c" : "r") + (kind + std::to_string(format.bits)) + order;
}

std::string extension_of(const std::filesystem::path& path)
{
    return boost::to_lower_copy(path.extension().string().erase(0, 1));
}

name_facts facts_in_name(const std::filesystem::path& path)
{
    std::vector<std::string> words;
    std::istringstream stem(boost::to_lower_copy(path.stem().string()));
    for (std::string word; std::getline(stem, word, '_');) {
        words.push_back(word);
    }
    // Without a recorder's mark, the "1kHz" of tone_1kHz.wav is no centre.
    const bool is_recorders =
        std::any_of(words.begin(), words.end(), [](const auto& word) {
            return word == "baseband" || begins_with_date(word);
        });
    const size_t count = words.size();
    words.resize(count + 5);

    name_facts facts{ format_named(extension_of(path)), {}, {} };
    for (const std::string* word = words.data(); word < words.data() + count; ++word) {
        if (word[0] == "gqrx" && word[5] == "fc") {
            facts.format = facts.format ? facts.format : format_named("cf32");
            facts.center = number_before(word[3], "", 1);
            facts.rate = number_before(word[4], "", 1);
        } else if (number_before(word[0], "m", 1) && number_before(word[1], "k", 1)) {
            facts.center = number_before(word[0], "m", 1e6); // rtl_433
            facts.rate = number_before(word[1], "k", 1e3);
        } else if (begins_with_date(word[0]) && word[0].size() == 16 &&
                   word[0][8] == 't' && !facts.center) {
            facts.center = number_before(word[1], "", 1); // KiwiSDR
        } else if (is_recorders && !facts.center) {
            facts.center = hertz_in(word[0]);
        }
    }
    facts.rate = facts.rate > 0 ? facts.rate : std::nullopt;
    return facts;
}

} // namespace gr::cuda::formats
