// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/unique_fd.h"

#include <atomic>
#include <filesystem>
#include <string>

namespace gr::cuda::formats {

//! A file, a pipe or a device. One thread appends, and another may ask and overwrite.
class output_file
{
public:
    //! It keeps what the file holds, until cut_to(). \param path "-" for the standard
    //! output
    explicit output_file(const std::filesystem::path& path);

    const std::string& name() const { return d_name; }

    //! Whether a source of this process is reading it.
    bool is_being_read() const;

    void append(std::string_view bytes);

    //! If not, append() fails once a pipe's reader has taken nothing for a second.
    void set_patient(bool is_patient) { d_is_patient = is_patient; }

    //! Of what has been appended, even in part.
    uint64_t length() const { return d_length; }

    //! These are for a regular file, and do nothing to another.
    void overwrite_start(std::string_view bytes);
    void cut_to(uint64_t length);

private:
    void wait_for_room() const;
    //! At least one byte.
    size_t write_some(uint64_t offset, std::string_view bytes);

    std::string d_name;
    unique_fd d_file;
    bool d_is_regular = false;
    bool d_is_pipe = false;
    std::atomic<bool> d_is_patient{ true };
    std::atomic<uint64_t> d_length{ 0 };
};

//! Puts \p text in place of the file at \p path, whole or not at all.
void replace_file(const std::filesystem::path& path, const std::string& text);

} // namespace gr::cuda::formats
