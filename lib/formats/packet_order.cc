// SPDX-License-Identifier: GPL-3.0-or-later
#include "formats/packet_order.h"

#include <algorithm>

namespace gr::cuda::formats {
namespace {

constexpr std::chrono::milliseconds reorder_time{ 20 };
constexpr size_t most_held = 32;
constexpr int64_t near_packets = 64;

// A longer gap is a break, which is not filled.
constexpr int64_t most_lost_packets = 1 << 16; // if they have no times
constexpr double most_lost_samples = 0x1p32;

constexpr unsigned short_number_bits = 4;
constexpr int64_t short_numbers = 1 << short_number_bits;
constexpr int64_t most_late_short_numbers = 4;

double samples_in(const packet& each)
{
    return std::max(
        std::floor(static_cast<double>(each.bits) / each.format.sample_bits()), 1.0);
}

//! Digitizers' times are off by a fraction of a sample in each packet, which adds up.
bool is_about(double packets, int64_t whole)
{
    const auto wanted = static_cast<double>(whole);
    return std::abs(packets - wanted) < 0.02 + 5e-4 * std::abs(wanted);
}

bool is_next_in_time(std::optional<double> packets)
{
    return packets && std::abs(*packets - 1) < 0.25;
}

} // namespace

//! Nothing, if they are further apart than the wait for them could explain.
std::optional<double> packet_order::packets_by_time(const packet& from,
                                                    const packet& to) const
{
    if (!from.facts.time || !to.facts.time || !from.facts.rate) {
        return std::nullopt;
    }
    const double seconds = to.facts.time->since(*from.facts.time);
    const double samples = seconds * *from.facts.rate;
    const std::chrono::duration<double> longest =
        std::chrono::abs(to.arrival - from.arrival) + longest_pause;
    return std::abs(seconds) <= longest.count() && std::abs(samples) <= most_lost_samples
               ? std::optional(samples / samples_in(from))
               : std::nullopt;
}

//! 1 for the next packet, and 0 or less for an old one. Nothing, if they are unrelated.
std::optional<int64_t> packet_order::distance(const packet& from, const packet& to) const
{
    const unsigned spare_bits = 64 - to.number_bits;
    const uint64_t count = (to.number - from.number) << spare_bits;
    if (to.number_bits > short_number_bits) {
        const int64_t steps = static_cast<int64_t>(count) >> spare_bits;
        return steps >= -most_lost_packets && steps <= most_lost_packets
                   ? std::optional(steps)
                   : std::nullopt;
    }
    const auto steps = static_cast<int64_t>(count >> spare_bits);
    if (!goes_by_time(from) || !to.facts.time) {
        return steps < short_numbers - most_late_short_numbers ? steps
                                                               : steps - short_numbers;
    }
    const std::optional<double> timed = packets_by_time(from, to);
    if (!timed) {
        return steps == 1 ? std::optional(steps) : std::nullopt;
    }
    const int64_t laps =
        std::llround((*timed - static_cast<double>(steps)) / short_numbers);
    const int64_t nearest = steps + laps * short_numbers;
    if (is_about(*timed, 1) || (steps == 1 && !is_about(*timed, nearest))) {
        return 1;
    }
    // Where the packets' size has changed, the time says only which came first.
    return *timed > 1 ? std::max<int64_t>(nearest, 2) : std::min<int64_t>(nearest, 0);
}

bool packet_order::goes_by_time(const packet& any) const
{
    return d_times_are_true && any.facts.time && any.facts.rate;
}

size_t packet_order::window() const
{
    const packet& any = d_held.front();
    return any.number_bits > short_number_bits || goes_by_time(any)
               ? most_held
               : most_late_short_numbers;
}

packet_gap packet_order::gap_before(const packet& next)
{
    const int64_t steps = d_last ? distance(*d_last, next).value_or(0) : 0;
    if (steps <= 0) {
        return { 0, 0, true, true };
    }
    const std::optional<double> timed = packets_by_time(*d_last, next);
    if (steps == 1) {
        const bool is_on_time = is_next_in_time(timed);
        const bool were_true = std::exchange(d_times_are_true, is_on_time);
        return { 0, 0, false, !is_on_time && (were_true || !timed) };
    }
    const auto lost = static_cast<uint64_t>(steps - 1);
    if (timed && d_times_are_true) {
        const double packets =
            is_about(*timed, steps) ? static_cast<double>(lost) : *timed - 1;
        return { lost,
                 std::llround(packets * samples_in(*d_last)) *
                     uint64_t{ next.format.sample_bits() },
                 false,
                 true };
    }
    return { lost, lost * std::max(d_last->bits, next.bits), false, true };
}

void packet_order::give(const packet& next)
{
    d_give(next, gap_before(next));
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
    if (d_last && d_held.empty() && distance(*d_last, arrived) == 1) {
        return give(arrived);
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
        const std::optional<int64_t> steps = distance(*d_last, *each);
        // One in 16 has the right count, so that alone lets none overtake another.
        const bool has_only_the_count =
            goes_by_time(*d_last) && !is_next_in_time(packets_by_time(*d_last, *each));
        if (steps == 1 && !(has_only_the_count && each != d_held.begin())) {
            give_held(each);
            return true;
        }
        const bool is_old = steps && *steps <= 0 && *steps > -near_packets &&
                            each->arrival - d_last->arrival < longest_pause;
        if (is_old || (!steps && each->is_passed_by)) {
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
    const int64_t steps = d_last ? distance(*d_last, oldest).value_or(0) : 0;
    const bool is_near = steps > 0 && steps <= near_packets;
    auto first = d_held.begin();
    int64_t least = 0;
    bool has_company = false;
    auto each = d_held.begin();
    for (size_t left = std::min(window(), d_held.size()); left > 0; --left, ++each) {
        const int64_t apart = distance(oldest, *each).value_or(0);
        if (apart != 0 && std::abs(apart) <= near_packets) {
            has_company = true;
            first = apart < least ? each : first;
            least = std::min(least, apart);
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
