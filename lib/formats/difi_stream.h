// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "formats/packet_stream.h"
#include "formats/vita49.h"

#include <deque>

namespace gr::cuda::formats {

//! One stream of DIFI. Its data waits for the first context packet that gives a format.
class difi_stream final : public packet_stream
{
public:
    //! With no \p stream_id it takes the first that comes.
    difi_stream(settings given, std::optional<uint32_t> stream_id)
        : packet_stream(std::move(given)), d_wanted_id(stream_id)
    {
    }

    void take(const datagram& arrived, packet_clock::time_point now) override;

private:
    struct early_packet {
        std::string bytes;
        packet_clock::time_point arrival;
    };

    void give_samples(const packet& next, const packet_gap& gap) override;
    void take_context(const vita_packet& header,
                      const vita_context& context,
                      packet_clock::time_point now);
    void take_data(const vita_packet& data, packet_clock::time_point now);
    void keep_early(std::string_view bytes, packet_clock::time_point now);
    std::optional<time_stamp> time_of(const vita_packet& header) const;

    const std::optional<uint32_t> d_wanted_id;
    first_come<uint32_t> d_first_id;
    std::optional<uint32_t> d_stream_id; //!< that the rest is of
    vita_context d_context;
    std::optional<time_stamp> d_context_time;
    packet_clock::time_point d_context_arrival;
    std::deque<early_packet> d_early;
    size_t d_early_bytes = 0;
};

} // namespace gr::cuda::formats
