// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/block.h>
#include <gnuradio/block_detail.h>

#include <utility>

namespace gr::cuda {

//! Tells a new run's input, which starts with history() - 1 zeros, from one that goes on.
class input_watch
{
public:
    bool is_new(gr::block& owner)
    {
        const buffer_reader_sptr input = owner.detail()->input(0);
        return std::exchange(d_last, input).lock() != input;
    }

private:
    std::weak_ptr<buffer_reader> d_last;
};

} // namespace gr::cuda
