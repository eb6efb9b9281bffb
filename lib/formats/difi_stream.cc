// SPDX-License-Identifier: GPL-3.0-or-later
#include "formats/difi_stream.h"

namespace gr::cuda::formats {

std::optional<time_stamp> difi_stream::time_of(const vita_packet& header) const
{
    const time_stamp second{ header.seconds.value_or(0), 0 };
    if (header.picoseconds) {
        return second.after(static_cast<double>(*header.picoseconds) / 1e12);
    }
    return header.sample_count && d_context.rate
               ? std::optional(second.after(static_cast<double>(*header.sample_count) /
                                            *d_context.rate))
               : std::nullopt;
}

void difi_stream::take(const datagram& arrived, packet_clock::time_point now)
{
    const std::optional<vita_packet> found = parse_vita(arrived.bytes);
    if (!found) {
        return reject(
            "rejects packets that are not DIFI, or not of the size that they claim");
    }
    const std::optional<vita_context>& context = found->context;
    if (context && !context->bits && !context->rate && !context->center) {
        return; // as a version packet is
    }
    if (d_wanted_id.value_or(found->stream_id) != found->stream_id ||
        !is_from_its_sender(arrived, now) || !d_first_id.admits(found->stream_id, now)) {
        return reject(
            "rejects packets of a second stream or host. Give stream_id to choose one");
    }
    if (std::exchange(d_stream_id, found->stream_id) != found->stream_id) {
        d_settings.figures.rejected_packets += std::exchange(d_early, {}).size();
        d_early_bytes = 0;
        d_context = {};
        d_context_time.reset();
    }
    if (context) {
        take_context(*found, *context, now);
    } else if (d_context.bits) {
        take_data(*found, now);
    } else {
        keep_early(arrived.bytes, now);
    }
}

void difi_stream::keep_early(std::string_view bytes, packet_clock::time_point now)
{
    constexpr size_t most_early_bytes = 256 << 20;
    d_early.push_back({ std::string(bytes), now });
    for (d_early_bytes += bytes.size() + sizeof(early_packet);
         d_early_bytes > most_early_bytes;
         d_early.pop_front()) {
        d_early_bytes -= d_early.front().bytes.size() + sizeof(early_packet);
        reject("has had 256 MiB of data and no context packet with a format, so it drops "
               "the oldest");
    }
    if (now - d_early.front().arrival > 2 * longest_pause) {
        warn_once("has data, but waits for a context packet to give its format");
    }
}

void difi_stream::take_context(const vita_packet& header,
                               const vita_context& context,
                               packet_clock::time_point now)
{
    if (context.bits == 0U) {
        return reject("rejects a format that is not supported: DIFI's is complex, "
                      "signed, packed, and of 4 to 16 bits");
    }
    const std::optional<time_stamp> time = time_of(header);
    const double lateness = time && d_context_time ? d_context_time->since(*time) : 0;
    if (lateness > 0 && lateness < longest_pause.count() &&
        now - d_context_arrival < longest_pause) {
        return reject("rejects context packets that are older than the last");
    }
    d_context = { context.rate ? context.rate : d_context.rate,
                  context.center ? context.center : d_context.center,
                  context.bits ? context.bits : d_context.bits };
    d_context_time = time_of(header);
    d_context_arrival = now;
    d_settings.figures.rate = d_context.rate.value_or(0);
    d_settings.figures.center = d_context.center.value_or(0);
    for (; d_context.bits && !d_early.empty(); d_early.pop_front()) {
        if (const auto early = parse_vita(d_early.front().bytes)) {
            take_data(*early, d_early.front().arrival);
        }
    }
}

void difi_stream::take_data(const vita_packet& data, packet_clock::time_point now)
{
    d_order.take(
        { data.payload,
          8 * data.payload.size() - data.padding_bits,
          { dsp::number_kind::signed_integer, d_context.bits.value_or(0), true, true },
          { d_context.rate, d_context.center, time_of(data) },
          data.count,
          4,
          now });
}

void difi_stream::give_samples(const packet& next, const packet_gap& gap)
{
    const unsigned sample_bits = next.format.sample_bits();
    give_gap(next, gap, gap.bits / sample_bits);
    d_settings.taker.take_samples(
        next.format, next.payload.data(), next.bits / sample_bits);
}

} // namespace gr::cuda::formats
