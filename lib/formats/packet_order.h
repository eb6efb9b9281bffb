// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "formats/packet_ruler.h"

#include <functional>
#include <list>
#include <string>

namespace gr::cuda::formats {

/*!
 * Puts packets in order, and waits a little for one that is missing. One that lies far
 * from the rest is believed only if the stream goes on from there.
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

    //! The next packet will come after a break.
    void break_off() { d_last.reset(); }

private:
    struct held_packet : packet {
        std::string copy;
        bool is_passed_by = false; //!< one that came later has been given out
    };
    using held_list = std::list<held_packet>;

    size_t window() const;
    void give(const packet& next);
    void give_held(held_list::iterator next);
    bool take_successor();
    bool settle_oldest(packet_clock::time_point now);

    std::function<void(const packet&, const packet_gap&)> d_give;
    std::function<void()> d_reject;
    std::optional<packet> d_last; //!< whose payload is gone
    packet_ruler d_ruler;
    held_list d_held; //!< as they came
};

} // namespace gr::cuda::formats
