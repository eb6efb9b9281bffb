// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/unique_fd.h"

#include <filesystem>
#include <map>
#include <mutex>
#include <string>

namespace gr::cuda::formats {

//! A file that several threads fill at once, or a pipe or device that one does.
class output_file
{
public:
    //! It keeps what the file holds, until cut_to(). \param path "-" for the standard
    //! output
    explicit output_file(const std::filesystem::path& path);

    const std::string& name() const { return d_name; }
    bool is_regular() const { return d_is_regular; }

    //! No byte may be added twice. A pipe's must come in order.
    void add(uint64_t offset, const uint8_t* bytes, size_t count);

    //! The length up to which everything has been added, even after a failure.
    uint64_t whole_bytes() const;

    //! These are for a regular file, and do nothing to another.
    void overwrite(uint64_t offset, const std::string& bytes);
    void cut_to(uint64_t bytes);

private:
    //! Adds to \p done as it goes.
    void write(uint64_t offset, const uint8_t* bytes, size_t count, size_t& done);
    bool copy_into_pages(uint64_t offset, const uint8_t* bytes, size_t count);

    std::string d_name;
    unique_fd d_file;
    bool d_is_regular = false;
    bool d_is_in_memory = false;

    mutable std::mutex d_mutex;
    uint64_t d_whole = 0;
    std::map<uint64_t, uint64_t> d_ends; //!< of what lies beyond that, by its offset
    uint64_t d_length = 0;               //!< at least
};

//! Puts \p text in place of the file at \p path, whole or not at all.
void replace_file(const std::filesystem::path& path, const std::string& text);

} // namespace gr::cuda::formats
