// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/ring_pair.h"

#include "runtime/stream.h"

#include <algorithm>
#include <cstring>

namespace gr::cuda {

ring_pair::ring_pair(size_t item_size,
                     size_t least_bytes,
                     size_t wanted_bytes,
                     bool with_host)
    : d_item_size(item_size),
      d_host(with_host ? make_host_ring(least_bytes, wanted_bytes) : nullptr),
      d_device(make_device_ring(d_host ? d_host->size() : wanted_bytes))
{
}

ring_pair::ring_pair(size_t item_size, std::unique_ptr<ring> host)
    : d_item_size(item_size),
      d_host(std::move(host)),
      d_device(make_device_ring(d_host->size()))
{
}

size_t ring_pair::bytes(side where) const
{
    const ring* memory = where == side::device ? d_device.get() : d_host.get();
    return memory != nullptr ? memory->size() : 0;
}

position ring_pair::items(side where) const
{
    return is_absent() ? d_fused_items
                       : static_cast<position>(bytes(where) / d_item_size);
}

position ring_pair::capacity() const
{
    return std::min(items(side::device), items(d_host ? side::host : side::device));
}

char* ring_pair::address(side where, position item) const
{
    if (is_absent()) {
        return nullptr;
    }
    // Items need not divide the ring: the second mapping keeps a straddling one whole.
    const ring& memory = where == side::device ? *d_device : *d_host;
    const auto size = static_cast<__int128_t>(memory.size());
    const __int128_t offset = item * static_cast<__int128_t>(d_item_size) % size;
    return memory.data() + (offset < 0 ? offset + size : offset);
}

void ring_pair::take_items_of(const ring_pair& smaller, position end) const
{
    const position first = end - smaller.capacity();
    const size_t bytes = smaller.capacity() * d_item_size;
    stream queue;
    active_backend().copy(address(side::device, first),
                          smaller.address(side::device, first),
                          bytes,
                          cudaMemcpyDeviceToDevice,
                          queue.get());
    if (d_host) {
        std::memcpy(
            address(side::host, first), smaller.address(side::host, first), bytes);
    }
    queue.synchronize();
}

} // namespace gr::cuda
