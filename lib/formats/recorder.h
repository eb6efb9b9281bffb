// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "formats/description.h"
#include "formats/output_file.h"

#include <atomic>
#include <chrono>
#include <set>

namespace gr::cuda::formats {

/*!
 * Writes a recording as SigMF, WAV or raw samples, so that it opens whenever it is cut
 * off. After a save(), a second thread may append(), and any may ask for frames().
 */
class recorder
{
public:
    //! \p format may be empty. The rate and the centre that are \p given win over tags.
    recorder(const std::filesystem::path& path,
             const std::string& format,
             unsigned channels,
             const stream_facts& given);

    const dsp::sample_format& format() const { return d_described.format; }
    size_t frame_bytes() const { return d_described.frame_bytes(); }
    output_file& file() { return d_file; }

    //! Takes what a tag says, if anything. Its offset is a frame, and no less than the
    //! last.
    void note(const tag_t& tag);

    //! Brings the header or the metadata up to date, if that is due. The first empties
    //! the file.
    void save();

    void append(const uint8_t* bytes, size_t frames)
    {
        d_file.append({ reinterpret_cast<const char*>(bytes), frames * frame_bytes() });
    }

    //! When no append() is under way: saves, and drops a frame that a failure has torn.
    void finish();

    //! Those that have been written whole.
    uint64_t frames() const;

private:
    enum class container { raw, wav, sigmf };
    using clock = std::chrono::steady_clock;

    static container container_for(const std::filesystem::path& path,
                                   const std::string& format);
    description description_for(const std::filesystem::path& path,
                                const std::string& format,
                                unsigned channels) const;
    capture* capture_at(uint64_t frame);
    bool has_room_for_metadata();
    void begin();
    void warn_once(const std::string& complaint);

    const container d_container;
    const stream_facts d_given;
    description d_described;
    output_file d_file;
    std::filesystem::path d_metadata_path;
    size_t d_header_bytes = 0;
    std::atomic<bool> d_has_begun{ false };
    bool d_has_news = false;
    clock::time_point d_next_save;
    std::set<std::string> d_warnings;
};

} // namespace gr::cuda::formats
