// SPDX-License-Identifier: GPL-3.0-or-later
#include "formats/output_file.h"

#include "formats/input_file.h"
#include "runtime/scope_exit.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <climits>

namespace gr::cuda::formats {

output_file::output_file(const std::filesystem::path& path)
    : d_name(path == "-" ? "the standard output" : path.string()),
      d_file(path == "-" ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                         : open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666))
{
    struct stat facts {
    };
    if (d_file.get() < 0 || fstat(d_file.get(), &facts) != 0) {
        throw_errno("Writing " + d_name);
    }
    d_is_regular = S_ISREG(facts.st_mode) && path != "-"; // which the shell may append to
    d_is_pipe = S_ISFIFO(facts.st_mode);
}

bool output_file::is_being_read() const
{
    return d_is_regular && input_file::is_in_use(d_file.get());
}

void output_file::wait_for_room() const
{
    constexpr int second_ms = 1000;
    pollfd watched{ d_file.get(), POLLOUT, 0 };
    while (true) {
        const bool is_last_wait = !d_is_patient;
        const int ready = TEMP_FAILURE_RETRY(poll(&watched, 1, second_ms));
        if (ready < 0) {
            throw_errno("Writing " + d_name);
        }
        if (ready > 0) {
            return;
        }
        if (is_last_wait) {
            throw error("the reader of " + d_name + " did not take its last samples");
        }
    }
}

size_t output_file::write_some(uint64_t offset, std::string_view bytes)
{
    if (d_is_pipe) {
        wait_for_room();
        bytes = bytes.substr(0, PIPE_BUF); // which is then sure not to wait
    }
    const ssize_t taken = TEMP_FAILURE_RETRY(
        d_is_regular ? pwrite(d_file.get(), bytes.data(), bytes.size(), offset)
                     : write(d_file.get(), bytes.data(), bytes.size()));
    if (taken <= 0) {
        throw_errno("Writing " + d_name);
    }
    return taken;
}

void output_file::append(std::string_view bytes)
{
    while (!bytes.empty()) {
        const size_t taken = write_some(d_length, bytes);
        d_length += taken;
        bytes.remove_prefix(taken);
    }
}

void output_file::overwrite_start(std::string_view bytes)
{
    for (size_t done = 0; d_is_regular && done < bytes.size();) {
        done += write_some(done, bytes.substr(done));
    }
}

void output_file::cut_to(uint64_t length)
{
    if (d_is_regular) {
        if (ftruncate(d_file.get(), length) != 0) {
            throw_errno("Writing " + d_name);
        }
        d_length = length;
    }
}

void replace_file(const std::filesystem::path& path, const std::string& text)
{
    const std::filesystem::path part = path.string() + ".part";
    const scope_exit remove_part([&] {
        std::error_code renamed;
        std::filesystem::remove(part, renamed);
    });
    output_file file(part);
    file.cut_to(0);
    file.append(text);
    if (std::rename(part.c_str(), path.c_str()) != 0) {
        throw_errno("Writing " + path.string());
    }
}

} // namespace gr::cuda::formats
