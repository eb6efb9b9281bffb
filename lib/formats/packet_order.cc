// SPDX-License-Identifier: GPL-3.0-or-later
#include "formats/packet_order.h"

#include <algorithm>

namespace gr::cuda::formats {
namespace {

constexpr std::chrono::milliseconds reorder_time{ 20 };
constexpr size_t most_held = 32;
constexpr int64_t near_packets = 64;

} // namespace

size_t packet_order::window() const
{
    return std::min(d_ruler.reach(d_held.front()), most_held);
}

void packet_order::give(const packet& next)
{
    d_give(next, d_last ? d_ruler.pass(*d_last, next) : packet_gap{ 0, 0, true, true });
    d_last = next;
}

void packet_order::give_held(held_list::iterator next)
{
    give(*next);
    std::for_each(
        d_held.begin(), next, [](held_packet& each) { each.is_passed_by = true; });
    d_held.erase(next);
}

void packet_order::take(const packet& arrived)
{
    d_ruler.see(arrived);
    if (d_last && d_held.empty() && d_ruler.distance(*d_last, arrived) == 1) {
        return give(arrived);
    }
    const auto is_the_same = [&](const packet& each) {
        return each.number == arrived.number && each.payload == arrived.payload &&
               d_ruler.distance(each, arrived) == 0;
    };
    if (std::any_of(d_held.begin(), d_held.end(), is_the_same)) {
        return d_reject();
    }
    held_packet& held =
        d_held.emplace_back(held_packet{ arrived, std::string(arrived.payload) });
    held.payload = held.copy;
    catch_up(arrived.arrival);
}

//! Gives out the next packet if that is here, or rejects an old one. Says if it did
//! either.
bool packet_order::take_successor()
{
    auto each = d_held.begin();
    for (size_t left = std::min(window(), d_held.size()); d_last && left > 0;
         --left, ++each) {
        const std::optional<int64_t> ahead = d_ruler.distance(*d_last, *each);
        if (ahead == 1 &&
            (each == d_held.begin() || d_ruler.is_surely_next(*d_last, *each))) {
            give_held(each);
            return true;
        }
        const bool is_old = ahead && *ahead <= 0 && *ahead > -near_packets &&
                            each->arrival - d_last->arrival < longest_pause;
        if (is_old || (!ahead && each->is_passed_by)) {
            d_held.erase(each);
            d_reject();
            return true;
        }
    }
    return false;
}

//! Stops waiting for what comes before the oldest, if it is time to. Says if it did.
bool packet_order::settle_oldest(packet_clock::time_point now)
{
    const held_packet& oldest = d_held.front();
    const bool is_full = d_held.size() >= window();
    if (!is_full && now - oldest.arrival < reorder_time) {
        return false;
    }
    const int64_t ahead = d_last ? d_ruler.distance(*d_last, oldest).value_or(0) : 0;
    const bool is_near = ahead > 0 && ahead <= near_packets;
    auto first = d_held.begin();
    bool has_company = false;
    auto each = d_held.begin();
    for (size_t left = std::min(window(), d_held.size()); left > 0; --left, ++each) {
        const int64_t apart = d_ruler.distance(oldest, *each).value_or(0);
        if (apart != 0 && (std::abs(apart) <= near_packets || (!d_last && apart > 0))) {
            has_company = true;
            first = d_ruler.distance(*first, *each).value_or(0) < 0 ? each : first;
        }
    }
    const bool is_alone =
        d_held.size() == 1 && (!d_last || now - oldest.arrival >= longest_pause);
    if (is_near || (!oldest.is_passed_by && (has_company || is_alone))) {
        give_held(first);
    } else if (oldest.is_passed_by || is_full || now - oldest.arrival >= longest_pause) {
        d_held.pop_front();
        d_reject();
    } else {
        return false;
    }
    return true;
}

bool packet_order::catch_up(packet_clock::time_point now)
{
    while (!d_held.empty() && (take_successor() || settle_oldest(now))) {
    }
    return !d_held.empty();
}

} // namespace gr::cuda::formats
