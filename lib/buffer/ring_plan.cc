// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/ring_plan.h"

#include "buffer/stock_sizing.h"
#include "runtime/settings.h"

#include <algorithm>

namespace gr::cuda {

ring_plan plan_rings(const ring_request& request)
{
    ring_plan plan;
    // A graph may lean on the slack of a stock buffer, so allow as much where it fits.
    plan.least_fill = stock::page_rounded(request.least_items, request.item_size);
    if (request.most_items) {
        plan.most_fill = std::max(plan.least_fill, *request.most_items);
    }

    const auto configured = read_settings().min_buffer_bytes;
    const auto bytes = [&](size_t preferred) {
        if (request.most_items) {
            preferred = std::min(preferred, plan.most_fill * request.item_size);
        }
        return std::max(configured.value_or(preferred),
                        request.least_items * request.item_size);
    };
    const ring_sizes preferred = preferred_ring_sizes();
    plan.sizes.host_bytes = bytes(preferred.host_bytes);
    plan.sizes.device_bytes = request.writer == side::host
                                  ? plan.sizes.host_bytes
                                  : bytes(preferred.device_bytes);
    if (request.writer == side::device && !configured && !request.most_items) {
        plan.sizes.large_device_bytes = preferred.large_device_bytes;
    }
    return plan;
}

} // namespace gr::cuda
