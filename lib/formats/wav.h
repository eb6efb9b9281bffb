// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "formats/description.h"
#include "formats/input_file.h"

/*
 * WAV and RF64. libsndfile reads only the first `data` chunk, trusts a stale size, and
 * cannot share a file among threads. Channels pair up as I and Q, unless there is an odd
 * number of them.
 */
namespace gr::cuda::formats {

//! Whether a file that begins with these 12 bytes is one.
bool is_wav(const std::string& start);

//! Goes through the chunks once, so it serves a pipe too. It warns of a wrong header.
class wav_reader
{
public:
    //! Reads as far as the first samples.
    explicit wav_reader(input_file& file);

    const description& described() const { return d_described; }

    /*!
     * The next samples, or a stretch of no bytes at the end, or nothing if the wait ends.
     * A pipe's last stretch must have been read.
     */
    std::optional<stretch> next(input_file::patience wait);

    //! For a pipe that has ended within a stretch.
    void note_early_end() const;

private:
    struct chunk {
        std::string id;
        uint64_t size;
    };

    void read_form();
    void read_format(const std::string& body);
    void read_center(const std::string& body);
    std::optional<chunk> chunk_in(const std::string& head, uint64_t offset) const;
    stretch begin_samples(uint64_t offset, uint64_t size);
    stretch unclaimed_samples();
    void warn(const std::string& complaint) const;
    [[noreturn]] void refuse(const std::string& complaint) const;

    input_file& d_file;
    description d_described;
    uint64_t d_form_end = 0;
    std::optional<uint64_t> d_long_data_size; //!< of RF64
    std::optional<stretch> d_first;
    uint64_t d_end = 0; //!< of the last chunk, without its padding
    bool d_is_padded = false;
    bool d_was_samples = false;
    bool d_claims_no_size = false;
    uint64_t d_chunks = 0;
};

bool wav_can_hold(const dsp::sample_format& format);

/*!
 * What comes before \p data_bytes of samples. Its length is always the same, so it turns
 * into RF64 in place. With no \p data_bytes it has the sizes that mean "to the end".
 */
std::string wav_header(const description& recorded, std::optional<uint64_t> data_bytes);

} // namespace gr::cuda::formats
