// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "formats/packet_stream.h"

namespace gr::cuda::formats {

//! The headers of GNU Radio's UDP blocks, by their numbers there.
enum class udp_header { none = 0, sequence = 1, sequence_and_size = 2, ata = 5 };

//! Samples in plain datagrams. One may begin in a datagram and end in the next.
class raw_stream final : public packet_stream
{
public:
    struct layout {
        dsp::sample_format format;
        udp_header header;
        size_t datagram_bytes; //!< 0 for any

        size_t header_bytes() const;
    };

    raw_stream(settings given, const layout& expected)
        : packet_stream(std::move(given)), d_layout(expected)
    {
    }

    void take(const datagram& arrived, packet_clock::time_point now) override;

private:
    void give_samples(const packet& next, const packet_gap& gap) override;

    const layout d_layout;
    uint64_t d_taken = 0;
    std::string d_torn;    //!< the start of the next sample
    size_t d_unwanted = 0; //!< bytes that are the rest of a lost sample
    size_t d_last_bytes = 0;
    size_t d_usual_bytes =
        0; //!< of the first payload, or of the last two that were alike
};

} // namespace gr::cuda::formats
