// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace gr::cuda {

/*!
 * Compiled kernels on disk, which any number of processes may share. An entry that is
 * damaged or cannot be read or written only costs a compilation, so nothing here throws
 * for it.
 */
class kernel_cache
{
public:
    //! $XDG_CACHE_HOME/gr-cuda, or else ~/.cache/gr-cuda.
    static kernel_cache of_user();

    //! With an empty \p folder it keeps nothing.
    kernel_cache(std::filesystem::path folder, size_t most_bytes);

    std::optional<std::string> find(const std::string& key) const;

    //! Past the size limit, the entries that were used longest ago go.
    void keep(const std::string& key, const std::string& code) const;

private:
    std::filesystem::path path_of(const std::string& key) const;
    void trim() const;

    std::filesystem::path d_folder;
    size_t d_most_bytes;
};

} // namespace gr::cuda
