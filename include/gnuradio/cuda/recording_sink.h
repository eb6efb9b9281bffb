// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

#include <filesystem>
#include <optional>

namespace gr::cuda {

//! Writes SigMF, WAV or raw IQ, as the path's extension says, from a port for each
//! channel.
class CUDA_API recording_sink : public sync_block
{
public:
    using sptr = std::shared_ptr<recording_sink>;

    /*!
     * \param path "-" for the standard output
     * \param format such as "cs16". If it is empty, the file's name decides.
     * \param rate, center in hertz, in place of the tags `rx_rate` and `rx_freq`
     */
    static sptr make(const std::filesystem::path& path,
                     const std::string& format = "",
                     std::optional<double> rate = {},
                     std::optional<double> center = {},
                     int channels = 1);

    //! The samples so far that an integer format could not hold. It waits for the GPU.
    virtual uint64_t clipped() const = 0;

    //! Of each channel.
    virtual uint64_t samples_written() const = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
