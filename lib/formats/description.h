// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/io/sample_format.h"
#include "formats/stream_facts.h"

namespace gr::cuda::formats {

constexpr unsigned most_channels = 256;

//! Bytes of a file that are all samples. One may end within a frame.
struct stretch {
    static constexpr uint64_t to_the_end = uint64_t{ 1 } << 62;

    uint64_t offset;
    uint64_t bytes;
};

//! From its frame on, a recording has another centre or time.
struct capture {
    uint64_t frame = 0;
    std::optional<double> center;
    std::optional<time_stamp> time;
    pmt::pmt_t fields; //!< a dict, if it is from SigMF
};

struct annotation {
    uint64_t frame;
    pmt::pmt_t fields; //!< a dict
};

//! What a recording's header or metadata says. A frame has a sample of each channel.
struct description {
    dsp::sample_format format{};
    unsigned channels = 1;
    std::optional<double> rate;
    std::vector<capture> captures{ 1 };  //!< in order, from frame 0
    std::vector<annotation> annotations; //!< in order

    size_t frame_bytes() const { return channels * format.sample_bytes(); }
};

} // namespace gr::cuda::formats
