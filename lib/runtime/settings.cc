// SPDX-License-Identifier: GPL-3.0-or-later
#include "runtime/settings.h"

#include <gnuradio/prefs.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>

#include <charconv>
#include <limits>
#include <map>
#include <stdexcept>
#include <string>

namespace gr::cuda {
namespace {

// gr::prefs's typed getters turn a bad value into the default without a word.
class setting
{
public:
    explicit setting(const std::string& key)
        : d_key(key),
          d_text(boost::trim_copy(prefs::singleton()->get_string("cuda_buffer", key, "")))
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
        throw std::invalid_argument("[cuda_buffer] " + d_key +
                                    " (or GR_CONF_CUDA_BUFFER_" +
                                    boost::to_upper_copy(d_key) + ") is '" + d_text +
                                    "', but it accepts " + accepted);
    }

    std::string d_key;
    std::string d_text;
};

} // namespace

settings read_settings()
{
    settings result;
    result.gpu_busy_wait = setting("gpu_busy_wait")
                               .one_of<bool>({ { "true", true },
                                               { "on", true },
                                               { "yes", true },
                                               { "1", true },
                                               { "false", false },
                                               { "off", false },
                                               { "no", false },
                                               { "0", false } },
                                             "true or false")
                               .value_or(result.gpu_busy_wait);
    result.backend = setting("backend")
                         .one_of<backend_choice>({ { "auto", backend_choice::automatic },
                                                   { "cuda", backend_choice::cuda },
                                                   { "cpu", backend_choice::cpu } },
                                                 "auto, cuda or cpu")
                         .value_or(result.backend);
    result.device = static_cast<int>(
        setting("device")
            .number(std::numeric_limits<int>::max(), "a GPU's number, counted from 0")
            .value_or(result.device));
    result.min_buffer_bytes =
        setting("min_buffer_bytes")
            .number(max_ring_bytes,
                    "a whole number of bytes up to " + std::to_string(max_ring_bytes));
    return result;
}

} // namespace gr::cuda
