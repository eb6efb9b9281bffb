// SPDX-License-Identifier: GPL-3.0-or-later
#include "memory/ring.h"

#include "memory/device_vmm_ring.h"
#include "memory/host_mmap_ring.h"
#include "runtime/backend_api.h"
#include "runtime/check.h"
#include "runtime/gpu_probe.h"
#include "runtime/settings.h"

#include <algorithm>

namespace gr::cuda {

ring::ring(size_t least_bytes, size_t granule)
    : d_size((least_bytes + granule - 1) / granule * granule)
{
    if (least_bytes == 0 || least_bytes > max_ring_bytes) {
        throw error(sized_call("A ring", least_bytes) + " is refused: rings hold 1 to " +
                    std::to_string(max_ring_bytes) +
                    " bytes. Lower the item size or set_min_output_buffer().");
    }
}

std::unique_ptr<ring> make_device_ring(size_t least_bytes)
{
    auto& backend = active_backend();
    if (!backend.is_gpu()) {
        return std::make_unique<host_mmap_ring>(least_bytes, false);
    }
    backend.bind_thread();
    return std::make_unique<device_vmm_ring>(least_bytes);
}

std::unique_ptr<ring> make_host_ring(size_t least_bytes)
{
    auto& backend = active_backend();
    backend.bind_thread();
    return std::make_unique<host_mmap_ring>(least_bytes, backend.is_gpu());
}

ring_sizes preferred_ring_sizes()
{
    constexpr size_t mebibyte = size_t{ 1 } << 20;
    if (!active_backend().is_gpu()) {
        return { 4 * mebibyte, 2 * mebibyte, 8 * mebibyte };
    }
    // Each ring takes a share of what is left, so that a large graph still fits.
    const auto affordable = [](size_t wanted, size_t left) {
        constexpr size_t shares = 32;
        return std::clamp(left / shares, 2 * mebibyte, wanted);
    };
    const size_t pinning_budget = physical_memory_bytes() / 8;
    const size_t pinned = std::min(pinning_budget, host_mmap_ring::pinned_bytes());
    // A kernel needs tens of MiB a launch to reach memory speed; the link needs a few.
    const size_t free = free_device_bytes();
    const size_t device_bytes = affordable(128 * mebibyte, free);
    return { device_bytes,
             std::min(device_bytes, affordable(32 * mebibyte, pinning_budget - pinned)),
             affordable(512 * mebibyte, free) };
}

} // namespace gr::cuda
