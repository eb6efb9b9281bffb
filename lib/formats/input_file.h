// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/scope_exit.h"
#include "runtime/unique_fd.h"

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>

namespace gr::cuda::formats {

/*!
 * A file or a pipe, read by offset. Any threads may read a file at once. A pipe is for
 * one thread, and cannot go back before the last offset that was asked for.
 */
class input_file
{
public:
    //! How long to wait for a silent pipe. A signal ends the wait too.
    using patience = std::chrono::milliseconds;
    static constexpr patience for_ever{ -1 };

    //! \param path "-" for the standard input
    explicit input_file(const std::filesystem::path& path);

    const std::string& name() const { return d_name; }
    int descriptor() const { return d_file.get(); }

    //! As it was opened. A pipe has none.
    std::optional<uint64_t> size() const { return d_size; }
    bool has_grown() const;

    //! Whether a pipe has ended before an offset that was asked for.
    bool fell_short() const { return d_fell_short; }

    //! While the result lives, is_in_use() says so of any descriptor of this file.
    scope_exit mark_in_use() const;
    static bool is_in_use(int descriptor);

    //! Up to \p count bytes, and 0 only at the end. Nothing, if the wait ends first.
    std::optional<size_t>
    read_some(uint64_t offset, void* out, size_t count, patience wait);

    //! Of a file. It throws if they are not all there.
    void read_all(uint64_t offset, uint8_t* out, size_t count);

    //! \p count bytes, or fewer at the end, which a pipe can give again.
    std::optional<std::string> look(uint64_t offset, size_t count, patience wait);

    //! Likewise, for ever. It throws at a signal.
    std::string look(uint64_t offset, size_t count);

private:
    std::optional<size_t> read_pipe(void* out, size_t count, patience wait);
    //! Says if the pipe has got to \p offset, or its end.
    bool skip_to(uint64_t offset, patience wait);

    std::string d_name;
    unique_fd d_file;
    std::optional<uint64_t> d_size;
    bool d_fell_short = false;
    std::string d_looked_at; //!< of a pipe
    uint64_t d_offset = 0;   //!< where that begins
};

} // namespace gr::cuda::formats
