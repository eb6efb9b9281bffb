// SPDX-License-Identifier: GPL-3.0-or-later
#include "formats/input_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <array>
#include <mutex>
#include <set>

namespace gr::cuda::formats {
namespace {

struct stat facts_of(int descriptor, const std::string& name)
{
    struct stat facts {
    };
    if (descriptor < 0 || fstat(descriptor, &facts) != 0) {
        throw_errno("Reading " + name);
    }
    return facts;
}

struct files_in_use {
    using identity = std::pair<dev_t, ino_t>;

    std::mutex mutex;
    std::multiset<identity> files;

    //! Never destroyed, as a flowgraph may outlive main().
    static files_in_use& all()
    {
        static auto* const known = new files_in_use;
        return *known;
    }
};

} // namespace

scope_exit input_file::mark_in_use() const
{
    const auto facts = facts_of(d_file.get(), d_name);
    files_in_use& all = files_in_use::all();
    const std::lock_guard lock(all.mutex);
    return scope_exit([&all, mark = all.files.emplace(facts.st_dev, facts.st_ino)] {
        const std::lock_guard held(all.mutex);
        all.files.erase(mark);
    });
}

bool input_file::is_in_use(int descriptor)
{
    const auto facts = facts_of(descriptor, "a file");
    files_in_use& all = files_in_use::all();
    const std::lock_guard lock(all.mutex);
    return all.files.count({ facts.st_dev, facts.st_ino }) != 0;
}

// Without O_NONBLOCK, opening a named pipe would wait for its writer.
input_file::input_file(const std::filesystem::path& path)
    : d_name(path == "-" ? "the standard input" : path.string()),
      d_file(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                         : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK))
{
    const auto facts = facts_of(d_file.get(), d_name);
    if (S_ISDIR(facts.st_mode)) {
        throw error(d_name + " is a folder");
    }
    if (S_ISREG(facts.st_mode)) {
        d_size = facts.st_size;
    }
    if (d_size == 0) {
        throw error(d_name + " is empty");
    }
}

bool input_file::has_grown() const
{
    return d_size &&
           static_cast<uint64_t>(facts_of(d_file.get(), d_name).st_size) > *d_size;
}

std::optional<size_t> input_file::read_pipe(void* out, size_t count, patience wait)
{
    pollfd watched{ d_file.get(), POLLIN, 0 };
    const int ready = poll(&watched, 1, static_cast<int>(wait.count()));
    const ssize_t got = ready > 0 ? read(d_file.get(), out, count) : -1;
    if (got < 0 && ready != 0 && errno != EINTR && errno != EAGAIN) {
        throw_errno("Reading " + d_name);
    }
    return got < 0 ? std::nullopt : std::optional<size_t>(got);
}

bool input_file::skip_to(uint64_t offset, patience wait)
{
    const size_t held = std::min<uint64_t>(offset - d_offset, d_looked_at.size());
    d_looked_at.erase(0, held);
    d_offset += held;
    for (std::array<char, 1 << 16> unwanted; d_offset < offset;) {
        const auto got = read_pipe(unwanted.data(),
                                   std::min<uint64_t>(offset - d_offset, unwanted.size()),
                                   wait);
        if (!got) {
            return false;
        }
        d_fell_short |= *got == 0;
        d_offset = *got == 0 ? offset : d_offset + *got;
    }
    return true;
}

std::optional<size_t>
input_file::read_some(uint64_t offset, void* out, size_t count, patience wait)
{
    if (d_size) {
        const ssize_t got =
            offset < *d_size ? TEMP_FAILURE_RETRY(pread(d_file.get(), out, count, offset))
                             : 0;
        if (got < 0) {
            throw_errno("Reading " + d_name);
        }
        return got;
    }
    if (!skip_to(offset, wait)) {
        return std::nullopt;
    }
    if (!d_looked_at.empty()) {
        return d_looked_at.copy(static_cast<char*>(out), count);
    }
    const auto got = read_pipe(out, count, wait);
    d_offset += got.value_or(0);
    return got;
}

void input_file::read_all(uint64_t offset, uint8_t* out, size_t count)
{
    for (size_t done = 0; done < count;) {
        const size_t got =
            read_some(offset + done, out + done, count - done, {}).value_or(0);
        if (got == 0) {
            throw error(d_name + " has been cut short since it was opened");
        }
        done += got;
    }
}

std::optional<std::string> input_file::look(uint64_t offset, size_t count, patience wait)
{
    if (d_size) {
        std::string bytes(std::min<uint64_t>(count, *d_size - std::min(offset, *d_size)),
                          0);
        read_all(offset, reinterpret_cast<uint8_t*>(bytes.data()), bytes.size());
        return bytes;
    }
    if (!skip_to(offset, wait)) {
        return std::nullopt;
    }
    for (std::string more; d_looked_at.size() < count;) {
        more.resize(count - d_looked_at.size());
        const auto got = read_pipe(more.data(), more.size(), wait);
        if (!got) {
            return std::nullopt;
        }
        if (*got == 0) {
            break;
        }
        d_looked_at.append(more, 0, *got);
    }
    return d_looked_at.substr(0, count);
}

std::string input_file::look(uint64_t offset, size_t count)
{
    const auto bytes = look(offset, count, for_ever);
    return bytes ? *bytes : throw error("the wait for " + d_name + " was interrupted");
}

} // namespace gr::cuda::formats
