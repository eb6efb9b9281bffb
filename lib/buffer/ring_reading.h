// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/edge.h"
#include "buffer/ring_hold.h"
#include "dsp/fusion/recipe.h"

namespace gr::cuda {

//! A ring, as one port of a fused block reads it.
class ring_reading final : public dsp::stored_stream
{
public:
    //! \p hold is null if that block launches.
    ring_reading(const edge& rings, size_t item_size, std::shared_ptr<ring_hold> hold)
        : d_edge(rings),
          d_item_size(static_cast<int64_t>(item_size)),
          d_hold(std::move(hold))
    {
    }

    const char* address(int64_t byte) const override
    {
        const position item = item_at(byte);
        return d_edge.rings().address(side::device, item) + (byte - item * d_item_size);
    }

    //! Releases all that \p made does not need from \p byte on, once \p done is reached.
    static void
    release_before(const dsp::recipe& made, int64_t byte, const timeline_mark& done)
    {
        dsp::for_each_need(
            made, byte, [&done](dsp::stored_stream& stream, int64_t needed) {
                const auto& ring = static_cast<ring_reading&>(stream);
                ring.d_hold->release(ring.item_at(needed), done);
            });
    }

private:
    position item_at(int64_t byte) const
    {
        return byte / d_item_size - (byte % d_item_size < 0 ? 1 : 0);
    }

    const edge& d_edge; //!< which lasts until all the flowgraph's threads have left
    const int64_t d_item_size;
    const std::shared_ptr<ring_hold> d_hold;
};

} // namespace gr::cuda
