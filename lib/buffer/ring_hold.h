// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/event_log.h"
#include "buffer/wake.h"

namespace gr::cuda {

/*!
 * Keeps the items of a ring that a fused block has consumed, until the last block of its
 * chain has queued the kernel that reads them. Only that block's thread changes it.
 */
class ring_hold
{
public:
    ring_hold(size_t launcher, position allowance, const block_detail_sptr& writer)
        : launcher(launcher), allowance(allowance), d_writer(writer)
    {
    }

    const size_t launcher; //!< that block's node in the graph_shape

    //! Items that the ring holds beyond its fill, in place of the chain's fused edges.
    const position allowance;

    event_log reads_done;

    position oldest_item() const { return d_oldest; }

    void release(position end, timeline_mark done)
    {
        if (end > d_oldest) {
            reads_done.record(end, done);
            d_oldest = end;
            if (const block_detail_sptr writer = d_writer.lock()) {
                wake_for_space(*writer);
            }
        }
    }

    //! The chain's last block has stopped, and its work is finished. The blocks before it
    //! go on until their edges are full, as they would unfused.
    void let_go() { release(beyond_any_item, {}); }

private:
    static constexpr position beyond_any_item = INT64_MAX / 2;

    std::weak_ptr<block_detail> d_writer;
    std::atomic<position> d_oldest{ -beyond_any_item };
};

} // namespace gr::cuda
