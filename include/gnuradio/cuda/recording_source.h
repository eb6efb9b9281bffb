// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

#include <filesystem>
#include <optional>

namespace gr::cuda {

//! Plays raw IQ, SigMF or WAV, from a file or a pipe, with a complex port for each
//! channel.
class CUDA_API recording_source : public sync_block
{
public:
    using sptr = std::shared_ptr<recording_source>;

    /*!
     * \param path "-" for the standard input
     * \param format such as "cs16" or "wav". If it is empty, the file's name decides.
     * \param rate, center in hertz, in place of the file's
     * \param start, length in samples. A length of 0 is all that are left.
     */
    static sptr make(const std::filesystem::path& path,
                     const std::string& format = "",
                     std::optional<double> rate = {},
                     std::optional<double> center = {},
                     int64_t start = 0,
                     int64_t length = 0,
                     bool repeat = false);

    //! These are 0 where they are not known. The centre is that at position().
    virtual double sample_rate() const = 0;
    virtual double center_freq() const = 0;
    virtual uint64_t length() const = 0;

    virtual int channels() const = 0;

    //! The next sample to be given out, counted from `start`.
    virtual uint64_t position() const = 0;

    /*!
     * As the stock file source's, so SEEK_END counts backwards. It returns false for a
     * place outside the part that is played, and for a pipe.
     */
    virtual bool seek(int64_t seek_point, int whence = SEEK_SET) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
