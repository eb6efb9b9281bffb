// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/position.h"
#include "memory/ring.h"

namespace gr::cuda {

//! An edge's device ring, and its host ring if a CPU block is on the edge.
class ring_pair
{
public:
    //! Of \p wanted_bytes, or as few as \p least_bytes if more cannot be pinned.
    ring_pair(size_t item_size, size_t least_bytes, size_t wanted_bytes, bool with_host);

    //! With a device ring to match \p host.
    ring_pair(size_t item_size, std::unique_ptr<ring> host);

    //! For a fused edge: no ring at all, but room for the recipes of \p items.
    ring_pair(size_t item_size, position items)
        : d_item_size(item_size), d_fused_items(items)
    {
    }

    bool is_absent() const { return d_device == nullptr; }
    const std::shared_ptr<ring>& device() const { return d_device; }
    bool has_host() const { return d_host != nullptr; }
    bool is_pinned() const { return d_host && d_host->is_pinned(); }

    //! 0 for a ring that is absent.
    size_t bytes(side where) const;
    position items(side where) const;

    //! The items that fit in the smaller ring.
    position capacity() const;

    //! Null if there is no ring.
    char* address(side where, position item) const;

    //! Copies all that \p smaller holds, up to item \p end. Nothing may be writing to it.
    void take_items_of(const ring_pair& smaller, position end) const;

private:
    size_t d_item_size;
    position d_fused_items = 0;
    std::unique_ptr<ring> d_host;
    std::shared_ptr<ring> d_device;
};

} // namespace gr::cuda
