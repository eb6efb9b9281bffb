// SPDX-License-Identifier: GPL-3.0-or-later
#include "memory/ring.h"

#include "memory/device_vmm_ring.h"
#include "memory/host_mmap_ring.h"
#include "runtime/backend_api.h"
#include "runtime/check.h"
#include "runtime/settings.h"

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
    // A kernel needs tens of MiB a launch to reach memory speed; the link needs a few.
    return active_backend().is_gpu() ? ring_sizes{ 128 * mebibyte, 32 * mebibyte }
                                     : ring_sizes{ 4 * mebibyte, 2 * mebibyte };
}

} // namespace gr::cuda
