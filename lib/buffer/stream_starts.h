// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/block.h>

#include <utility>

namespace gr::cuda {

//! Tells a flowgraph's start() from its unlock(), which both start a block.
class stream_starts
{
public:
    //! Ask once in each on_start(). GNU Radio keeps a block's detail through unlock(),
    //! and replaces it at start().
    bool begins_stream(const gr::block& owner)
    {
        return std::exchange(d_detail, owner.detail()).lock() != owner.detail();
    }

private:
    std::weak_ptr<block_detail> d_detail;
};

} // namespace gr::cuda
