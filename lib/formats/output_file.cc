// SPDX-License-Identifier: GPL-3.0-or-later
#include "formats/output_file.h"

#include "runtime/scope_exit.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <cstring>

namespace gr::cuda::formats {
namespace {

constexpr int populate_for_writing = 23; // MADV_POPULATE_WRITE, which older headers lack

int opened(const std::filesystem::path& path)
{
    if (path == "-") {
        return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    }
    // A mapping needs a file that is open for reading too. A pipe would then never break.
    std::error_code absent;
    const bool is_special = std::filesystem::is_other(path, absent);
    return open(
        path.c_str(), (is_special ? O_WRONLY : O_RDWR | O_CREAT) | O_CLOEXEC, 0666);
}

} // namespace

output_file::output_file(const std::filesystem::path& path)
    : d_name(path == "-" ? "the standard output" : path.string()), d_file(opened(path))
{
    struct stat facts {
    };
    struct statfs system {
    };
    if (d_file.get() < 0 || fstat(d_file.get(), &facts) != 0 ||
        fstatfs(d_file.get(), &system) != 0) {
        throw_errno("Writing " + d_name);
    }
    d_is_regular = S_ISREG(facts.st_mode) && path != "-"; // which the shell may append to
    d_is_in_memory = d_is_regular && system.f_type == TMPFS_MAGIC;
}

void output_file::write(uint64_t offset, const uint8_t* bytes, size_t count, size_t& done)
{
    while (done < count) {
        const ssize_t taken = TEMP_FAILURE_RETRY(
            d_is_regular ? pwrite(d_file.get(), bytes + done, count - done, offset + done)
                         : ::write(d_file.get(), bytes + done, count - done));
        if (taken < 0) {
            throw_errno("Writing " + d_name);
        }
        done += taken;
    }
}

// Linux lets one thread at a time write to a file, but any number fill its pages. Asking
// for those first gives a failure where touching them would give SIGBUS. After any
// failure a plain write either works, or says why not.
bool output_file::copy_into_pages(uint64_t offset, const uint8_t* bytes, size_t count)
{
    {
        const std::lock_guard lock(d_mutex);
        if (offset + count > d_length && ftruncate(d_file.get(), offset + count) != 0) {
            return false;
        }
        d_length = std::max(d_length, offset + count);
    }
    const size_t lead = offset % getpagesize();
    void* pages = mmap(nullptr,
                       lead + count,
                       PROT_READ | PROT_WRITE,
                       MAP_SHARED,
                       d_file.get(),
                       offset - lead);
    if (pages == MAP_FAILED) {
        return false;
    }
    const scope_exit unmap(
        [&] { check_system_release(munmap(pages, lead + count), "munmap"); });
    if (madvise(pages, lead + count, populate_for_writing) != 0) {
        return false;
    }
    std::memcpy(static_cast<uint8_t*>(pages) + lead, bytes, count);
    return true;
}

void output_file::add(uint64_t offset, const uint8_t* bytes, size_t count)
{
    size_t done = 0;
    const scope_exit note([&] {
        const std::lock_guard lock(d_mutex);
        d_ends[offset] = offset + done;
        while (const auto next = d_ends.extract(d_whole)) {
            d_whole = next.mapped();
        }
    });
    if (d_is_in_memory && copy_into_pages(offset, bytes, count)) {
        done = count;
    }
    write(offset, bytes, count, done);
}

uint64_t output_file::whole_bytes() const
{
    const std::lock_guard lock(d_mutex);
    return d_whole;
}

void output_file::overwrite(uint64_t offset, const std::string& bytes)
{
    if (size_t done = 0; d_is_regular) {
        write(offset, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), done);
    }
}

void output_file::cut_to(uint64_t bytes)
{
    if (d_is_regular) {
        if (ftruncate(d_file.get(), bytes) != 0) {
            throw_errno("Writing " + d_name);
        }
        const std::lock_guard lock(d_mutex);
        d_whole = d_length = bytes;
        d_ends.clear();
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
    file.overwrite(0, text);
    if (std::rename(part.c_str(), path.c_str()) != 0) {
        throw_errno("Writing " + path.string());
    }
}

} // namespace gr::cuda::formats
