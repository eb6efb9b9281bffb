// SPDX-License-Identifier: GPL-3.0-or-later
#include "formats/sigmf.h"

#include "formats/names.h"
#include "runtime/check.h"
#include "runtime/log.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <nlohmann/json.hpp>

#include <charconv>
#include <ctime>

namespace gr::cuda::formats {
namespace {

using nlohmann::json;

constexpr int most_depth = 32;
constexpr size_t most_fields = 1024; // as a PMT dict is a list
constexpr uint64_t most_index = uint64_t{ 1 } << 48;

//! Metadata that the specification allows, or may.
struct unsupported : error {
    using error::error;
};

pmt::pmt_t pmt_of(const json& value, int depth = 0)
{
    if (depth > most_depth || (value.is_object() && value.size() > most_fields)) {
        throw unsupported(
            "an annotation or capture is over 32 deep, or has over 1024 fields");
    }
    if (value.is_object()) {
        pmt::pmt_t dict = pmt::make_dict();
        for (const auto& [key, each] : value.items()) {
            dict = pmt::dict_add(dict, pmt::mp(key), pmt_of(each, depth + 1));
        }
        return dict;
    }
    if (value.is_array()) {
        pmt::pmt_t vector = pmt::make_vector(value.size(), pmt::PMT_NIL);
        for (size_t index = 0; index < value.size(); ++index) {
            pmt::vector_set(vector, index, pmt_of(value[index], depth + 1));
        }
        return vector;
    }
    const bool is_long = value.is_number_integer() && value.get<double>() < 0x1p63;
    return value.is_string()    ? pmt::mp(value.get<std::string>())
           : value.is_boolean() ? pmt::from_bool(value.get<bool>())
           : is_long            ? pmt::from_long(value.get<long>())
           : value.is_number()  ? pmt::from_double(value.get<double>())
                                : pmt::PMT_NIL;
}

//! What JSON has no form for becomes its text.
json json_of(const pmt::pmt_t& value, int depth = 0)
{
    if (depth > most_depth || pmt::is_null(value)) {
        return nullptr;
    }
    if (pmt::is_dict(value) && pmt::is_pair(pmt::car(value))) {
        json object = json::object();
        for (auto rest = value; pmt::is_pair(rest) && pmt::is_pair(pmt::car(rest));
             rest = pmt::cdr(rest)) {
            object[pmt::write_string(pmt::caar(rest))] =
                json_of(pmt::cdar(rest), depth + 1);
        }
        return object;
    }
    if (pmt::is_vector(value)) {
        json array = json::array();
        for (size_t index = 0; index < pmt::length(value); ++index) {
            array.push_back(json_of(pmt::vector_ref(value, index), depth + 1));
        }
        return array;
    }
    return pmt::is_bool(value)      ? json(pmt::to_bool(value))
           : pmt::is_integer(value) ? json(pmt::to_long(value))
           : pmt::is_uint64(value)  ? json(pmt::to_uint64(value))
           : pmt::is_real(value)    ? json(pmt::to_double(value))
                                    : json(pmt::write_string(value));
}

//! Null if it is absent. No copy is made, as copying recurses to any depth.
const json& field(const json& object,
                  const char* key,
                  bool (json::*is_kind)() const noexcept,
                  const char* kind)
{
    static const json absent;
    const auto found = object.find(key);
    if (found == object.end() || found->is_null()) {
        return absent;
    }
    return ((*found).*is_kind)() ? *found
                                 : throw error(fmt::format("{} is not {}", key, kind));
}

const json& list_in(const json& object, const char* key)
{
    const json& list = field(object, key, &json::is_array, "a list");
    if (!std::all_of(list.begin(), list.end(), [](const json& each) {
            return each.is_object();
        })) {
        throw error(fmt::format("{} has something that is no object", key));
    }
    return list;
}

std::string text_in(const json& object, const char* key)
{
    const json& text = field(object, key, &json::is_string, "a string");
    return text.is_null() ? "" : text.get<std::string>();
}

std::optional<double> number_in(const json& object, const char* key)
{
    const json& number = field(object, key, &json::is_number, "a number");
    return number.is_null() ? std::nullopt : std::optional(number.get<double>());
}

uint64_t count_in(const json& object, const char* key, uint64_t usual = 0)
{
    const json& number = field(object, key, &json::is_number, "a number");
    const double value = number.is_null() ? usual : number.get<double>();
    if (value < 0 || value >= 0x1p63 || value != std::floor(value)) {
        throw error(fmt::format("{} is {}, which is no count", key, value));
    }
    return number.is_null() ? usual : number.get<uint64_t>();
}

//! RFC 3339, from 1970 on. With no zone it is taken for UTC.
std::optional<time_stamp> time_in(const std::string& text)
{
    std::tm parts{};
    const char* rest = strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S", &parts);
    double fraction = 0;
    if (rest != nullptr && *rest == '.') {
        rest = std::from_chars(
                   rest, text.data() + text.size(), fraction, std::chars_format::fixed)
                   .ptr;
    }
    std::tm zone{};
    rest = rest != nullptr && *rest != '\0' ? strptime(rest, "%z", &zone) : rest;
    const std::time_t seconds = timegm(&parts) - zone.tm_gmtoff;
    return rest != nullptr && *rest == '\0' && seconds >= 0
               ? std::optional(time_stamp{ static_cast<uint64_t>(seconds), fraction })
               : std::nullopt;
}

std::string text_of(const time_stamp& time)
{
    const time_stamp rounded = time.after(0.5e-12);
    const auto seconds = static_cast<std::time_t>(rounded.seconds);
    std::tm parts{};
    std::array<char, 32> date{};
    if (gmtime_r(&seconds, &parts) == nullptr ||
        std::strftime(date.data(), date.size(), "%Y-%m-%dT%H:%M:%S", &parts) == 0) {
        throw error("an rx_time tag has a time that is no date");
    }
    return fmt::format(
        "{}.{:012}Z", date.data(), static_cast<uint64_t>(rounded.fraction * 1e12));
}

dsp::sample_format format_in(const json& global)
{
    const std::string datatype = text_in(global, "core:datatype");
    if (datatype.empty()) {
        throw error("core:datatype is missing");
    }
    const auto format = format_named(datatype);
    if (format && format->bits > 8 && datatype.find('_') == std::string::npos) {
        throw error("core:datatype is " + datatype + ", which does not say _le or _be");
    }
    return format ? *format
                  : throw unsupported("core:datatype is " + datatype.substr(0, 40));
}

void read_global(const json& global, const std::string& name, sigmf_metadata& found)
{
    found.described.format = format_in(global);
    found.described.rate = number_in(global, "core:sample_rate");
    if (found.described.rate.value_or(1) <= 0) {
        throw error("core:sample_rate is not above 0");
    }
    const uint64_t channels = count_in(global, "core:num_channels", 1);
    if (channels == 0) {
        throw error("core:num_channels is 0");
    }
    if (channels > most_channels) {
        throw unsupported("core:num_channels is over 256");
    }
    found.described.channels = channels;
    found.dataset = std::filesystem::path(text_in(global, "core:dataset")).filename();
    found.trailing_bytes = count_in(global, "core:trailing_bytes");
    if (found.dataset.empty() &&
        field(global, "core:metadata_only", &json::is_boolean, "true or false") == true) {
        throw unsupported("core:metadata_only says that it has no samples");
    }
    // Before version 1 this was an object.
    const auto extensions = global.find("core:extensions");
    for (size_t index = 0; extensions != global.end() && extensions->is_array() &&
                           index < extensions->size();
         ++index) {
        const json& each = (*extensions)[index];
        if (each.contains("optional") && each["optional"] == false) {
            module_log().warn("{} needs the SigMF extension '{}', which is ignored",
                              name,
                              text_in(each, "name"));
        }
    }
}

//! Indices should count from core:offset, but many programs count from the file's start.
uint64_t first_index(const json& global, const json& captures, const json& annotations)
{
    const uint64_t offset = count_in(global, "core:offset");
    const auto is_absolute = [&](const json& list) {
        return std::all_of(list.begin(), list.end(), [&](const json& each) {
            return count_in(each, "core:sample_start") >= offset;
        });
    };
    return is_absolute(captures) && is_absolute(annotations) ? offset : 0;
}

template <class Entry>
void sort_by_frame(std::vector<Entry>& entries)
{
    std::stable_sort(entries.begin(), entries.end(), [](const auto& a, const auto& b) {
        return a.frame < b.frame;
    });
}

void read_captures(const json& list,
                   uint64_t first,
                   const std::string& name,
                   sigmf_metadata& found)
{
    auto& captures = found.described.captures;
    bool has_warned = false;
    for (const json& each : list) {
        const uint64_t frame = count_in(each, "core:sample_start") - first;
        const std::string datetime = text_in(each, "core:datetime");
        captures.push_back({ frame,
                             number_in(each, "core:frequency"),
                             time_in(datetime),
                             pmt_of(each) });
        if (!datetime.empty() && !captures.back().time &&
            !std::exchange(has_warned, true)) {
            module_log().warn("{} has the core:datetime '{:.40}', which is no UTC time "
                              "since 1970, and is ignored",
                              name,
                              datetime);
        }
        if (const uint64_t bytes = count_in(each, "core:header_bytes"); bytes > 0) {
            found.headers.emplace_back(std::min(frame, most_index), bytes);
        }
    }
    sort_by_frame(captures);
    std::sort(found.headers.begin(), found.headers.end());
    if (captures.size() > 1 && captures[1].frame == 0) {
        captures.erase(captures.begin());
    }
}

sigmf_metadata parsed(const std::string& text, const std::string& name)
{
    if (text.substr(0, 4).find('\0') != std::string::npos) {
        throw error("it is not in UTF-8. Save it so, and not as UTF-16");
    }
    const json all = json::parse(text);
    const json& global = field(all, "global", &json::is_object, "an object");
    if (global.is_null()) {
        throw error("it has no 'global' object");
    }
    sigmf_metadata found;
    read_global(global, name, found);
    const json& captures = list_in(all, "captures");
    const json& annotations = list_in(all, "annotations");
    const uint64_t first = first_index(global, captures, annotations);
    read_captures(captures, first, name, found);
    for (const json& each : annotations) {
        found.described.annotations.push_back(
            { count_in(each, "core:sample_start") - first, pmt_of(each) });
    }
    sort_by_frame(found.described.annotations);
    return found;
}

} // namespace

sigmf_metadata parse_sigmf(const std::string& text, const std::string& name)
{
    try {
        return parsed(text, name);
    } catch (const unsupported& cause) {
        throw error(name + " is SigMF that is not supported: " + cause.what());
    } catch (const std::exception& cause) {
        // The parser quotes what it last read, which may be long, and need not be text.
        const std::string message = cause.what();
        throw error(name + " is bad SigMF metadata: " +
                    message.substr(0, message.find("; last read")));
    }
}

std::vector<stretch> sigmf_metadata::samples_in(stretch whole) const
{
    std::vector<stretch> found;
    const uint64_t end =
        whole.offset + whole.bytes - std::min(whole.bytes, trailing_bytes);
    uint64_t offset = whole.offset;
    uint64_t frame = 0;
    for (const auto& [next_frame, header_bytes] : headers) {
        const uint64_t bytes =
            std::min((next_frame - frame) * described.frame_bytes(), end - offset);
        found.push_back({ offset, bytes });
        offset += bytes + std::min(header_bytes, end - offset - bytes);
        frame = next_frame;
    }
    found.push_back({ offset, end - offset });
    return found;
}

std::string sigmf_text(const description& recorded)
{
    json all{ { "global",
                { { "core:version", "1.2.0" },
                  { "core:recorder", "gr-cuda" },
                  { "core:datatype", sigmf_datatype(recorded.format) },
                  { "core:num_channels", recorded.channels } } },
              { "captures", json::array() },
              { "annotations", json::array() } };
    if (recorded.rate) {
        all["global"]["core:sample_rate"] = *recorded.rate;
    }
    for (const capture& each : recorded.captures) {
        json& entry =
            all["captures"].emplace_back(json{ { "core:sample_start", each.frame } });
        if (each.center) {
            entry["core:frequency"] = *each.center;
        }
        if (each.time) {
            entry["core:datetime"] = text_of(*each.time);
        }
    }
    for (const annotation& each : recorded.annotations) {
        json entry = json_of(each.fields);
        if (!entry.is_object()) {
            entry = { { "core:label", pmt::write_string(each.fields) } };
        }
        entry["core:sample_start"] = each.frame;
        all["annotations"].push_back(std::move(entry));
    }
    return all.dump(2, ' ', false, json::error_handler_t::replace) + "\n";
}

std::filesystem::path with_sigmf_extension(std::filesystem::path path,
                                           const char* extension)
{
    const std::string own = path.extension();
    const bool is_upper = own == boost::to_upper_copy(own);
    return path.replace_extension(is_upper ? boost::to_upper_copy(std::string(extension))
                                           : extension);
}

} // namespace gr::cuda::formats
