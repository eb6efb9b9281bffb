// SPDX-License-Identifier: GPL-3.0-or-later
#include "formats/sigmf_archive.h"

#include "formats/names.h"
#include "runtime/log.h"

#include <archive.h>
#include <archive_entry.h>

#include <map>
#include <memory>

namespace gr::cuda::formats {
namespace {

namespace fs = std::filesystem;

constexpr size_t most_members = 1 << 16;

//! The files in a tar archive. A sparse one is left without its place.
std::map<fs::path, std::optional<stretch>> members_of(const input_file& file)
{
    const std::unique_ptr<archive, int (*)(archive*)> reader(archive_read_new(),
                                                             archive_read_free);
    if (!reader) {
        throw std::bad_alloc();
    }
    const auto cause = [&] {
        const char* text = archive_error_string(reader.get());
        return std::string(text != nullptr ? text : "it is cut short");
    };
    constexpr size_t block_bytes = 16 << 10;
    if (archive_read_support_format_tar(reader.get()) != ARCHIVE_OK ||
        archive_read_open_fd(reader.get(), file.descriptor(), block_bytes) !=
            ARCHIVE_OK) {
        throw error(file.name() +
                    " is no plain tar archive. If it is compressed, unpack it first");
    }
    std::map<fs::path, std::optional<stretch>> members;
    archive_entry* entry = nullptr;
    for (size_t count = 0;; ++count) {
        const int status = archive_read_next_header(reader.get(), &entry);
        if (status == ARCHIVE_EOF) {
            return members;
        }
        // A warning is of a name that the locale cannot spell, whose bytes will do.
        if (status < ARCHIVE_WARN || count == most_members) {
            throw error(file.name() +
                        (status < ARCHIVE_WARN
                             ? " is a damaged archive: " + cause()
                             : " has over 65,536 members, the most that are read"));
        }
        const char* name = archive_entry_pathname(entry);
        // macOS adds a file that begins with "._" for each other's attributes.
        if (name != nullptr && archive_entry_filetype(entry) == AE_IFREG &&
            fs::path(name).filename().string().rfind("._", 0) != 0) {
            const stretch place{ static_cast<uint64_t>(
                                     archive_filter_bytes(reader.get(), 0)),
                                 static_cast<uint64_t>(archive_entry_size(entry)) };
            const bool is_sparse = archive_entry_sparse_count(entry) > 0;
            if (!is_sparse && place.offset + place.bytes > file.size()) {
                throw error(fmt::format(
                    "{} is cut short, within {}. Unpack it to read what is left",
                    file.name(),
                    name));
            }
            members[name] = is_sparse ? std::nullopt : std::optional(place);
        }
    }
}

} // namespace

sigmf_metadata read_sigmf(input_file& file, stretch part)
{
    if (part.bytes > most_metadata_bytes) {
        throw error(file.name() + " has over 64 MiB of metadata, the most that is read");
    }
    return parse_sigmf(file.look(part.offset, part.bytes), file.name());
}

archived_recording read_sigmf_archive(input_file& file)
{
    if (!file.size()) {
        throw error(file.name() + " is a pipe, from which an archive is not supported");
    }
    const auto members = members_of(file);
    const auto place_of = [&](const fs::path& name) {
        const auto found = members.find(name);
        if (found == members.end() || !found->second) {
            throw error(fmt::format(found == members.end()
                                        ? "{} lacks {}"
                                        : "{} holds {} as a sparse file, which is not "
                                          "supported. Unpack it first",
                                    file.name(),
                                    name.string()));
        }
        return *found->second;
    };
    std::vector<fs::path> recordings;
    for (const auto& [name, place] : members) {
        if (extension_of(name) == "sigmf-meta") {
            recordings.push_back(name);
        }
    }
    if (recordings.size() != 1) {
        throw error(
            file.name() +
            (recordings.empty()
                 ? " holds no .sigmf-meta file"
                 : fmt::format(
                       " holds {} recordings, such as {} and {}. Unpack it, and name one",
                       recordings.size(),
                       recordings[0].string(),
                       recordings[1].string())));
    }
    sigmf_metadata metadata = read_sigmf(file, place_of(recordings[0]));
    const stretch dataset = place_of(
        metadata.dataset.empty() ? with_sigmf_extension(recordings[0], "sigmf-data")
                                 : recordings[0].parent_path() / metadata.dataset);
    return { std::move(metadata), dataset };
}

} // namespace gr::cuda::formats
