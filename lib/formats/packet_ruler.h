// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/io/sample_format.h"
#include "formats/stream_facts.h"

#include <chrono>
#include <string_view>

namespace gr::cuda::formats {

using packet_clock = std::chrono::steady_clock;

//! After so long with nothing from its sender, a stream may begin anew.
constexpr std::chrono::seconds longest_pause{ 1 };

struct packet {
    std::string_view payload;
    uint64_t bits; //!< of the payload, without its padding
    dsp::sample_format format;
    stream_facts facts;
    uint64_t number;
    unsigned number_bits; //!< 4, 32 or 64
    packet_clock::time_point arrival;
};

//! What lies between a packet and the one that was given out before it.
struct packet_gap {
    uint64_t packets = 0;
    uint64_t bits = 0;
    bool is_break = false;   //!< the stream begins anew, so the gap's size is not known
    bool moves_time = false; //!< so the time does not follow from the samples given out
};

/*!
 * Says how far apart two packets of a stream are. A number of 4 bits wraps too soon to
 * tell alone, so it goes by their times too, for as long as those prove true.
 */
class packet_ruler
{
public:
    //! 1 for the next packet, and 0 or less for an old one. Nothing, if they are
    //! unrelated.
    std::optional<int64_t> distance(const packet& from, const packet& to) const;

    //! Whether a distance of 1 rests on more than a count that one packet in 16 has.
    bool is_surely_next(const packet& from, const packet& to) const;

    //! How many packets can be held before their numbers are ambiguous.
    size_t reach(const packet& any) const;

    //! Call it for each packet as it comes.
    void see(const packet& arrived);

    //! Call it for each packet that is given out, with the one before.
    packet_gap pass(const packet& last, const packet& next);

private:
    bool goes_by_time(const packet& any) const;
    std::optional<double> samples_between(const packet& from, const packet& to) const;
    std::optional<int64_t>
    distance_by_time(const packet& from, const packet& to, int64_t counted) const;

    bool d_times_are_true = true;
    bool d_sizes_vary = false;
    double d_most_samples = 0; //!< in a packet
    //! By which the packets' times may yet run ahead of their arrivals. This bounds the
    //! fill.
    double d_spare_seconds = longest_pause.count();
    std::optional<packet> d_seen; //!< last. Its payload is gone.
};

} // namespace gr::cuda::formats
