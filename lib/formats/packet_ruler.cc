// SPDX-License-Identifier: GPL-3.0-or-later
#include "formats/packet_ruler.h"

#include <algorithm>
#include <utility>

namespace gr::cuda::formats {
namespace {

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

double seconds_between_arrivals(const packet& from, const packet& to)
{
    return std::abs(std::chrono::duration<double>(to.arrival - from.arrival).count());
}

//! Digitizers' times are off by a fraction of a sample in each packet, which adds up.
bool is_about(double packets, int64_t whole)
{
    const auto wanted = static_cast<double>(whole);
    return std::abs(packets - wanted) < 0.02 + 5e-4 * std::abs(wanted);
}

//! Whether a \p gap in samples after \p last could be the jitter of the sender's clock.
bool is_slight(std::optional<double> gap, const packet& last)
{
    return gap && std::abs(*gap) < std::max(samples_in(last) / 4, 0.5);
}

} // namespace

bool packet_ruler::goes_by_time(const packet& any) const
{
    return d_times_are_true && any.facts.time && any.facts.rate;
}

size_t packet_ruler::reach(const packet& any) const
{
    return any.number_bits > short_number_bits || goes_by_time(any)
               ? SIZE_MAX
               : most_late_short_numbers;
}

void packet_ruler::see(const packet& arrived)
{
    if (d_seen && d_seen->number != arrived.number) {
        d_sizes_vary |= d_seen->bits != arrived.bits;
        const auto& time = arrived.facts.time;
        d_times_are_true &=
            !time || !d_seen->facts.time || time->since(*d_seen->facts.time) != 0;
    }
    d_most_samples = std::max(d_most_samples, samples_in(arrived));
    d_seen = arrived;
}

//! From the end of one to the start of the other. Nothing, if that is not believable.
std::optional<double> packet_ruler::samples_between(const packet& from,
                                                    const packet& to) const
{
    if (!from.facts.time || !to.facts.time || !from.facts.rate) {
        return std::nullopt;
    }
    const double rate = *from.facts.rate;
    const double samples =
        to.facts.time->since(*from.facts.time) * rate - samples_in(from);
    const double spare = samples > 0 ? d_spare_seconds : longest_pause.count();
    const double most =
        (seconds_between_arrivals(from, to) + spare) * rate + 2 * d_most_samples;
    return std::abs(samples) <= std::min(most, most_lost_samples) ? std::optional(samples)
                                                                  : std::nullopt;
}

std::optional<int64_t> packet_ruler::distance(const packet& from, const packet& to) const
{
    const unsigned spare_bits = 64 - to.number_bits;
    const uint64_t raised = (to.number - from.number) << spare_bits;
    if (to.number_bits > short_number_bits) {
        const int64_t counted = static_cast<int64_t>(raised) >> spare_bits;
        const bool is_believable =
            counted >= -most_lost_packets && counted <= most_lost_packets;
        return is_believable ? std::optional(counted) : std::nullopt;
    }
    const auto counted = static_cast<int64_t>(raised >> spare_bits);
    if (goes_by_time(from) && to.facts.time) {
        return distance_by_time(from, to, counted);
    }
    return counted < short_numbers - most_late_short_numbers ? counted
                                                             : counted - short_numbers;
}

//! \p counted is the distance modulo 16, if the sender counts only its data packets.
std::optional<int64_t> packet_ruler::distance_by_time(const packet& from,
                                                      const packet& to,
                                                      int64_t counted) const
{
    const std::optional<double> gap = samples_between(from, to);
    if (!gap) {
        return counted == 1 ? std::optional(counted) : std::nullopt;
    }
    const double estimate = 1 + *gap / (d_sizes_vary ? d_most_samples : samples_in(from));
    const int64_t wraps =
        std::llround((estimate - static_cast<double>(counted)) / short_numbers);
    const int64_t nearest = counted + wraps * short_numbers;
    // A time that fits no whole number of wraps has only been set anew.
    const bool has_wrapped =
        d_sizes_vary ? wraps != 0 || *gap > d_most_samples : is_about(estimate, nearest);
    if (std::abs(*gap) < 0.5 || (counted == 1 && !has_wrapped)) {
        return 1;
    }
    if (*gap > 0) {
        return nearest > 1 || (nearest == 1 && !d_sizes_vary)
                   ? nearest
                   : (counted > 1 ? counted : counted + short_numbers);
    }
    return *gap > -samples_in(from) - 0.5 ? (is_slight(gap, from) && counted == 1 ? 1 : 0)
                                          : std::min<int64_t>(nearest, -1);
}

bool packet_ruler::is_surely_next(const packet& from, const packet& to) const
{
    return to.number_bits > short_number_bits || !goes_by_time(from) ||
           is_slight(samples_between(from, to), from);
}

packet_gap packet_ruler::pass(const packet& last, const packet& next)
{
    const int64_t packets = distance(last, next).value_or(0);
    const std::optional<double> gap = samples_between(last, next);
    packet_gap found{ 0, 0, packets <= 0, true };
    double filled_seconds = 0;
    if (packets == 1) {
        const bool were_true = std::exchange(d_times_are_true, is_slight(gap, last));
        found.moves_time = !d_times_are_true && (were_true || !gap);
    } else if (packets > 1) {
        found.packets = packets - 1;
        found.bits = found.packets * std::max(last.bits, next.bits);
        if (gap && d_times_are_true) {
            filled_seconds = *gap / last.facts.rate.value_or(1);
            if (d_sizes_vary || !is_about(1 + *gap / samples_in(last), packets)) {
                found.bits = std::llround(*gap) * uint64_t{ next.format.sample_bits() };
            }
        }
    }
    d_spare_seconds = std::clamp<double>(
        d_spare_seconds + seconds_between_arrivals(last, next) - filled_seconds,
        0,
        longest_pause.count());
    return found;
}

} // namespace gr::cuda::formats
