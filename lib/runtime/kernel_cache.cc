// SPDX-License-Identifier: GPL-3.0-or-later
#include "runtime/kernel_cache.h"

#include "runtime/log.h"

#include <boost/crc.hpp>

#include <algorithm>
#include <fstream>
#include <random>
#include <sstream>
#include <vector>

// An entry is a line with its checksum, the whole key, a null, and the code.
namespace gr::cuda {
namespace {

namespace fs = std::filesystem;

constexpr auto entry_extension = ".kernel";

std::string entry_of(const std::string& key, std::string_view code)
{
    const std::string body = key + '\0' + std::string(code);
    boost::crc_32_type checksum;
    checksum.process_bytes(body.data(), body.size());
    return fmt::format("{:08x}\n", checksum.checksum()) + body;
}

} // namespace

kernel_cache kernel_cache::of_user()
{
    constexpr size_t most_bytes = size_t{ 64 } << 20;
    const auto variable = [](const char* name) {
        const char* value = std::getenv(name);
        return value != nullptr && value[0] == '/' ? fs::path(value) : fs::path();
    };
    const fs::path caches = variable("XDG_CACHE_HOME");
    const fs::path home = variable("HOME");
    return { !caches.empty() ? caches / "gr-cuda"
             : !home.empty() ? home / ".cache/gr-cuda"
                             : fs::path(),
             most_bytes };
}

kernel_cache::kernel_cache(fs::path folder, size_t most_bytes)
    : d_folder(std::move(folder)), d_most_bytes(most_bytes)
{
}

fs::path kernel_cache::path_of(const std::string& key) const
{
    return d_folder /
           fmt::format("{:016x}{}", std::hash<std::string>()(key), entry_extension);
}

std::optional<std::string> kernel_cache::find(const std::string& key) const
{
    const fs::path path = path_of(key);
    std::error_code problem;
    if (d_folder.empty() || fs::file_size(path, problem) > d_most_bytes || problem) {
        return std::nullopt;
    }
    std::ostringstream read;
    read << std::ifstream(path, std::ios::binary).rdbuf();
    const std::string entry = read.str();
    std::string code = entry.substr(std::min(entry_of(key, "").size(), entry.size()));
    if (entry != entry_of(key, code)) {
        return std::nullopt;
    }
    fs::last_write_time(path, fs::file_time_type::clock::now(), problem);
    return code;
}

void kernel_cache::keep(const std::string& key, const std::string& code) const
{
    if (d_folder.empty()) {
        return;
    }
    // Another process sees the whole entry or none. trim() removes a draft that is left.
    const fs::path draft = path_of(std::to_string(std::random_device()()) + key);
    try {
        if (fs::create_directories(d_folder)) {
            fs::permissions(d_folder, fs::perms::owner_all); // its code will be run
        }
        std::ofstream file;
        file.exceptions(std::ios::failbit | std::ios::badbit);
        file.open(draft, std::ios::binary);
        file << entry_of(key, code);
        file.close();
        fs::rename(draft, path_of(key));
        trim();
    } catch (const std::exception& cause) {
        module_log().debug(
            "A kernel is not cached in {:s}: {:s}", d_folder.string(), cause.what());
        std::error_code absent;
        fs::remove(draft, absent);
    }
}

void kernel_cache::trim() const
{
    std::error_code gone; // another process may be trimming too
    std::vector<std::pair<fs::file_time_type, fs::path>> entries;
    for (const fs::directory_entry& each : fs::directory_iterator(d_folder)) {
        if (each.path().extension() == entry_extension) {
            entries.emplace_back(each.last_write_time(gone), each.path());
        }
    }
    std::sort(entries.rbegin(), entries.rend());
    size_t bytes = 0;
    for (const auto& [used, path] : entries) {
        const auto size = fs::file_size(path, gone);
        if (!gone && (bytes += size) > d_most_bytes) {
            fs::remove(path, gone);
        }
    }
}

} // namespace gr::cuda
