// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/io/sample_format.h"
#include "formats/stream_facts.h"

#include <chrono>
#include <functional>
#include <list>
#include <string>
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
    unsigned number_bits; //!< from 4 to 64
    packet_clock::time_point arrival;
};

//! What lies between a packet and the one that was given out before it.
struct packet_gap {
    uint64_t packets = 0;
    uint64_t bits = 0;
    bool is_break = false; //!< the stream begins anew, so the gap's size is not known
    bool time_steps = false;
};

/*!
 * Puts packets in order, by their numbers and, where those are too short, their times. It
 * waits a little for one that is missing. One that lies far from the rest is believed
 * only if the stream goes on from there.
 */
class packet_order
{
public:
    packet_order(std::function<void(const packet&, const packet_gap&)> give,
                 std::function<void()> reject)
        : d_give(std::move(give)), d_reject(std::move(reject))
    {
    }

    //! Its payload need not outlast the call.
    void take(const packet& arrived);

    //! Gives out or rejects those that have waited long enough. Says if any are left.
    bool catch_up(packet_clock::time_point now);

private:
    struct held_packet : packet {
        std::string copy;
        bool is_passed_by = false; //!< one that came later has been given out
    };
    using held_list = std::list<held_packet>;

    std::optional<double> packets_by_time(const packet& from, const packet& to) const;
    std::optional<int64_t> distance(const packet& from, const packet& to) const;
    bool goes_by_time(const packet& any) const;
    size_t window() const;
    packet_gap gap_before(const packet& next);
    void give(const packet& next);
    void give_held(held_list::iterator next);
    bool take_successor();
    bool settle_oldest(packet_clock::time_point now);

    std::function<void(const packet&, const packet_gap&)> d_give;
    std::function<void()> d_reject;
    std::optional<packet> d_last; //!< whose payload is gone
    bool d_times_are_true =
        false;        //!< the last two neighbours' were a packet's time apart
    held_list d_held; //!< as they came
};

} // namespace gr::cuda::formats
