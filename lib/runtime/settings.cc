// SPDX-License-Identifier: GPL-3.0-or-later
#include "runtime/settings.h"

#include "runtime/stray_settings.h"

#include <gnuradio/prefs.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>

#include <atomic>
#include <charconv>
#include <limits>
#include <map>
#include <stdexcept>
#include <string>

namespace gr::cuda {
namespace {

// gr::prefs's typed getters turn a bad value into the default without a word.
// The tables of words are never destroyed, since destructors make events at exit.
class setting
{
public:
    setting(std::string key, const std::string& text)
        : d_key(std::move(key)), d_text(boost::trim_copy(text))
    {
    }

    template <class T>
    std::optional<T> one_of(const std::map<std::string, T>& words,
                            const std::string& accepted) const
    {
        if (d_text.empty()) {
            return std::nullopt;
        }
        const auto match = words.find(boost::to_lower_copy(d_text));
        if (match == words.end()) {
            reject(accepted);
        }
        return match->second;
    }

    std::optional<bool> flag() const
    {
        static const auto* const words = new std::map<std::string, bool>{
            { "true", true },   { "on", true },   { "yes", true }, { "1", true },
            { "false", false }, { "off", false }, { "no", false }, { "0", false }
        };
        return one_of(*words, "true or false");
    }

    std::optional<size_t> number(size_t most, const std::string& accepted) const
    {
        if (d_text.empty()) {
            return std::nullopt;
        }
        size_t value = 0;
        const char* end = d_text.data() + d_text.size();
        const auto [stop, problem] = std::from_chars(d_text.data(), end, value);
        if (problem != std::errc() || stop != end || value > most) {
            reject(accepted);
        }
        return value;
    }

private:
    [[noreturn]] void reject(const std::string& accepted) const
    {
        throw std::invalid_argument("[cuda_buffer] " + d_key + " (or " +
                                    variable_of_setting(d_key) + ") is '" + d_text +
                                    "', but it accepts " + accepted);
    }

    std::string d_key;
    std::string d_text;
};

// \p named gives the setting of a key, so that each key is spelled here alone.
template <class Lookup>
settings settings_from(const Lookup& named)
{
    static const auto* const backends =
        new std::map<std::string, backend_choice>{ { "auto", backend_choice::automatic },
                                                   { "cuda", backend_choice::cuda },
                                                   { "cpu", backend_choice::cpu } };
    settings result;
    result.gpu_busy_wait = named("gpu_busy_wait").flag().value_or(result.gpu_busy_wait);
    result.backend =
        named("backend").one_of(*backends, "auto, cuda or cpu").value_or(result.backend);
    result.device = static_cast<int>(
        named("device")
            .number(std::numeric_limits<int>::max(), "a GPU's number, counted from 0")
            .value_or(result.device));
    result.min_buffer_bytes =
        named("min_buffer_bytes")
            .number(max_ring_bytes,
                    "a whole number of bytes up to " + std::to_string(max_ring_bytes));
    result.report = named("report").flag().value_or(result.report);
    result.fuse = named("fuse").flag().value_or(result.fuse);
    return result;
}

std::vector<std::string> setting_keys()
{
    std::vector<std::string> keys;
    settings_from([&](const char* key) { return setting(keys.emplace_back(key), ""); });
    return keys;
}

} // namespace

settings read_settings()
{
    static std::atomic<bool> warned{ false };
    if (!warned.exchange(true)) {
        warn_of_stray_settings(setting_keys());
    }
    return settings_from([](const char* key) {
        return setting(key, prefs::singleton()->get_string("cuda_buffer", key, ""));
    });
}

} // namespace gr::cuda
