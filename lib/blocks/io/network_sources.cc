// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/difi_source.h>
#include <gnuradio/cuda/udp_source.h>

#include "blocks/io/packet_source.h"
#include "formats/difi_stream.h"
#include "formats/names.h"
#include "formats/raw_stream.h"

namespace gr::cuda {
namespace {

using formats::packet_stream;

class difi_source_impl final : public packet_source<difi_source>
{
public:
    difi_source_impl(const std::string& address,
                     int port,
                     bool fills_gaps,
                     std::optional<uint32_t> stream_id)
        : packet_source("difi_source", address, port, fills_gaps), d_stream_id(stream_id)
    {
    }

    double sample_rate() const override { return d_figures.rate; }
    double center_freq() const override { return d_figures.center; }

private:
    std::unique_ptr<packet_stream>
    new_stream(packet_stream::settings given) const override
    {
        return std::make_unique<formats::difi_stream>(std::move(given), d_stream_id);
    }

    const std::optional<uint32_t> d_stream_id;
};

class udp_source_impl final : public packet_source<udp_source>
{
public:
    udp_source_impl(const std::string& address,
                    int port,
                    bool fills_gaps,
                    const formats::raw_stream::layout& layout)
        : packet_source("udp_source", address, port, fills_gaps), d_layout(layout)
    {
    }

private:
    std::unique_ptr<packet_stream>
    new_stream(packet_stream::settings given) const override
    {
        return std::make_unique<formats::raw_stream>(std::move(given), d_layout);
    }

    const formats::raw_stream::layout d_layout;
};

} // namespace

difi_source::sptr
difi_source::make(const std::string& address, int port, bool fill_gaps, int64_t stream_id)
{
    require(stream_id >= -1 && stream_id <= UINT32_MAX,
            "stream_id must be -1, or from 0 to 4294967295");
    return gnuradio::make_block_sptr<difi_source_impl>(
        address,
        port,
        fill_gaps,
        stream_id < 0 ? std::nullopt : std::optional<uint32_t>(stream_id));
}

udp_source::sptr udp_source::make(const std::string& address,
                                  int port,
                                  const std::string& format,
                                  int header_type,
                                  int payloadsize,
                                  bool fill_gaps)
{
    require((header_type >= 0 && header_type <= 2) || header_type == 5,
            "header_type must be 0, 1, 2 or 5");
    const formats::raw_stream::layout layout{
        formats::required_format(format),
        static_cast<formats::udp_header>(header_type),
        within("payloadsize", payloadsize, 0, UINT16_MAX)
    };
    require(payloadsize == 0 || layout.datagram_bytes > layout.header_bytes(),
            "payloadsize must be 0, or more than the header");
    return gnuradio::make_block_sptr<udp_source_impl>(address, port, fill_gaps, layout);
}

} // namespace gr::cuda
