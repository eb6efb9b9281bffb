// SPDX-License-Identifier: GPL-3.0-or-later
#include "formats/packet_stream.h"

#include "runtime/log.h"

#include <algorithm>

namespace gr::cuda::formats {

packet_stream::packet_stream(settings given)
    : d_settings(std::move(given)),
      d_order(
          [this](const packet& next, const packet_gap& gap) {
              give_samples(next, gap);
              ++d_settings.figures.received_packets;
          },
          [this] {
              reject(
                  "rejects packets that are repeated, too late, or far out of sequence");
          })
{
}

void packet_stream::warn_once(const char* complaint)
{
    if (std::find(d_warnings.begin(), d_warnings.end(), complaint) == d_warnings.end()) {
        d_warnings.push_back(complaint);
        module_log().warn("{} {}", d_settings.name, complaint);
    }
}

void packet_stream::reject(const char* reason)
{
    ++d_settings.figures.rejected_packets;
    warn_once(reason);
}

void packet_stream::give_gap(const packet& next,
                             const packet_gap& gap,
                             uint64_t lost_samples)
{
    if (gap.packets > 0 || (gap.is_break && d_tagged)) {
        warn_once(gap.is_break ? "has a break in its stream, of unknown length"
                               : "has lost packets. If they reached this machine, raise "
                                 "net.core.rmem_max or lighten the flowgraph");
        d_settings.figures.lost_packets += gap.packets;
        d_settings.figures.lost_samples += lost_samples;
        d_settings.taker.take_tags(
            { tag_at(0, tag_keys::lost, pmt::from_uint64(lost_samples)) });
        if (d_settings.fills_gaps && lost_samples > 0) {
            d_settings.taker.take_zeros(lost_samples);
        }
    }
    if (!d_tagged || (gap.moves_time && next.facts.time) ||
        next.facts.rate != d_tagged->rate || next.facts.center != d_tagged->center) {
        std::vector<tag_t> tags;
        d_tagged.emplace(next.facts).add_tags(0, tags);
        d_settings.taker.take_tags(std::move(tags));
    }
}

} // namespace gr::cuda::formats
