// SPDX-License-Identifier: GPL-3.0-or-later
#include "formats/raw_stream.h"

#include <boost/endian/conversion.hpp>

namespace gr::cuda::formats {

// GNU Radio sends its structs as they lie in a little-endian machine, padding and all.
size_t raw_stream::layout::header_bytes() const
{
    return header == udp_header::ata                 ? 64
           : header == udp_header::sequence_and_size ? 16
           : header == udp_header::sequence          ? 8
                                                     : 0;
}

void raw_stream::take(const datagram& arrived, packet_clock::time_point now)
{
    const size_t size = arrived.bytes.size();
    const size_t header_bytes = d_layout.header_bytes();
    const auto* header = reinterpret_cast<const uint8_t*>(arrived.bytes.data());
    if (size == 0) { // the stock sink's goodbye
        return;
    }
    if (size <= header_bytes ||
        (d_layout.datagram_bytes != 0 && size != d_layout.datagram_bytes)) {
        return reject("rejects packets of the wrong size");
    }
    if (d_layout.header == udp_header::sequence_and_size) {
        const size_t claimed = boost::endian::load_little_u16(header + sizeof(uint64_t));
        if (claimed != size && claimed != size - header_bytes) {
            return reject("rejects packets whose header gives another size");
        }
    }
    if (!is_from_its_sender(arrived, now)) {
        return reject("rejects packets from a second host");
    }
    constexpr size_t ata_number_at = 20;
    const bool is_short =
        d_layout.header == udp_header::none || d_layout.header == udp_header::ata;
    const uint64_t number = d_layout.header == udp_header::none
                                ? d_taken++ + arrived.dropped
                            : d_layout.header == udp_header::ata
                                ? boost::endian::load_little_u32(header + ata_number_at)
                                : boost::endian::load_little_u64(header);
    const std::string_view payload = arrived.bytes.substr(header_bytes);
    d_order.take({ payload,
                   8 * payload.size(),
                   d_layout.format,
                   {},
                   number,
                   is_short ? 32U : 64U,
                   now });
}

void raw_stream::give_samples(const packet& next, const packet_gap& gap)
{
    const size_t sample_bytes = d_layout.format.sample_bytes();
    std::string_view bytes = next.payload;
    if (std::exchange(d_last_bytes, bytes.size()) == bytes.size() || d_usual_bytes == 0) {
        d_usual_bytes = bytes.size();
    }
    uint64_t lost_samples = 0;
    if (gap.packets > 0) {
        const uint64_t lost_bytes = gap.bits / 8 + std::exchange(d_torn, {}).size() -
                                    std::min<uint64_t>(d_unwanted, gap.bits / 8);
        lost_samples = (lost_bytes + sample_bytes - 1) / sample_bytes;
        d_unwanted = lost_samples * sample_bytes - lost_bytes;
    }
    // Where payloads are whole samples as a rule, one that was not must not shift the
    // rest.
    if (gap.is_break ||
        (bytes.size() == d_usual_bytes && bytes.size() % sample_bytes == 0)) {
        d_unwanted = 0;
        if (!std::exchange(d_torn, {}).empty()) {
            warn_once("drops part of a sample, from a packet that was shorter or longer "
                      "than the rest");
        }
    }
    give_gap(next, gap, lost_samples);

    const size_t unwanted = std::min(d_unwanted, bytes.size());
    bytes.remove_prefix(unwanted);
    d_unwanted -= unwanted;
    if (!d_torn.empty()) {
        const std::string_view rest = bytes.substr(0, sample_bytes - d_torn.size());
        bytes.remove_prefix(rest.size());
        if (d_torn.append(rest).size() < sample_bytes) {
            return;
        }
        d_settings.taker.take_samples(next.format, d_torn.data(), 1);
    }
    const size_t count = bytes.size() / sample_bytes;
    d_settings.taker.take_samples(next.format, bytes.data(), count);
    d_torn = bytes.substr(count * sample_bytes);
}

} // namespace gr::cuda::formats
