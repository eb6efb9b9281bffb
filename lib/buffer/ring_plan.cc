// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/ring_plan.h"

#include "buffer/stock_sizing.h"
#include "memory/ring.h"
#include "runtime/settings.h"

#include <algorithm>

namespace gr::cuda {

ring_plan::ring_plan(size_t item_size,
                     side writer,
                     position least_items,
                     std::optional<position> most_items)
    : item_size(item_size),
      writer(writer),
      // A flowgraph may work only because a stock buffer is rounded up to whole pages, so
      // the edge holds as much where that fits.
      least_fill(stock::page_rounded(least_items, item_size))
{
    const auto configured = read_settings().min_buffer_bytes;
    is_configured = configured.has_value();
    least_bytes = std::max(configured.value_or(0), least_items * item_size);
    if (most_items) {
        most_fill = std::max(least_fill, *most_items);
    }
}

size_t ring_plan::full_speed_bytes(bool has_host_ring,
                                   bool beside_costly_block,
                                   size_t fused_beside) const
{
    const ring_sizes preferred = preferred_ring_sizes();
    // One kernel must outlast the calls of all its blocks. The rings at the two ends of a
    // chain share what its fused edges would have taken.
    const size_t beside_chain = std::min(preferred.large_device_bytes,
                                         preferred.device_bytes / 2 * (2 + fused_beside));
    const size_t usual = has_host_ring         ? preferred.host_bytes
                         : beside_costly_block ? preferred.large_device_bytes
                                               : beside_chain;
    const bool fill_is_bounded = static_cast<size_t>(most_fill) < usual / item_size;
    return is_configured
               ? least_bytes
               : std::max(least_bytes, fill_is_bounded ? most_fill * item_size : usual);
}

size_t ring_plan::largest_bytes(bool has_host_ring) const
{
    const ring_sizes preferred = preferred_ring_sizes();
    return std::max(least_bytes,
                    has_host_ring ? preferred.host_bytes : preferred.large_device_bytes);
}

} // namespace gr::cuda
