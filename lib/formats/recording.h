// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "formats/wav.h"

#include <memory>

namespace gr::cuda::formats {

//! A recording of any kind, as frames of bytes and the tags on them.
class recording
{
public:
    //! \p format may be empty. The rate and the centre that are \p given win over the
    //! file's.
    recording(const std::filesystem::path& path,
              const std::string& format,
              const stream_facts& given);

    const description& described() const { return d_described; }
    const input_file& file() const { return *d_file; }

    //! A pipe has none.
    std::optional<uint64_t> frames() const { return d_frames; }

    //! For a file. Any threads may call it at once.
    void read(uint64_t first, size_t count, uint8_t* out) const;

    //! For a pipe: up to \p count frames, and 0 only at the end. Nothing, if the wait
    //! ends.
    std::optional<size_t>
    read_next(size_t count, uint8_t* out, input_file::patience wait);

    //! Those that hold at \p frame. A time that the file lacks counts from its start.
    stream_facts facts_at(uint64_t frame) const;

    //! Those on \p count frames, with offsets from the \p first. With \p after_jump, the
    //! facts_at() that frame are among them.
    std::vector<tag_t> tags_on(uint64_t first, uint64_t count, bool after_jump) const;

private:
    void open_sigmf(const std::filesystem::path& path);
    void open_wav();
    void open_raw(const std::optional<dsp::sample_format>& format, bool is_format_given);
    void apply(const stream_facts& named, const stream_facts& given);
    void count_frames();
    void warn_if_torn(uint64_t bytes) const;
    std::optional<size_t>
    read_more(uint8_t* out, size_t count, input_file::patience wait);

    std::unique_ptr<input_file> d_file;
    std::optional<wav_reader> d_wav;
    description d_described;
    std::vector<stretch> d_stretches; //!< of a pipe, only what is left of the present one
    std::vector<uint64_t> d_bytes_before; //!< each stretch, of samples
    std::optional<uint64_t> d_frames;
    std::vector<uint8_t> d_torn; //!< the start of a pipe's next frame
};

} // namespace gr::cuda::formats
