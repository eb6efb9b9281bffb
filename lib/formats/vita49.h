// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// The packets of VITA 49.2 that DIFI uses.
namespace gr::cuda::formats {

//! Each field is there only if the packet has it.
struct vita_context {
    std::optional<double> rate;
    std::optional<double> center;
    std::optional<unsigned> bits; //!< of I, and of Q. 0 if the format is none of DIFI's.
};

struct vita_packet {
    uint32_t stream_id;
    unsigned count; //!< modulo 16
    std::optional<uint32_t> seconds;
    std::optional<uint64_t> picoseconds;  //!< after those
    std::optional<uint64_t> sample_count; //!< likewise

    std::optional<vita_context> context; //!< or else it has samples
    std::string_view payload;
    unsigned padding_bits; //!< at the end of that
};

//! Nothing, if it is neither data nor context, or not of the size that it claims.
std::optional<vita_packet> parse_vita(std::string_view datagram);

} // namespace gr::cuda::formats
