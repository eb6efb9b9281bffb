// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/blocks/stream_to_streams.h>
#include <gnuradio/filter/pfb_channelizer_ccf.h>
#include <gnuradio/top_block.h>

namespace gr::cuda::bench {

//! Connects the stock channelizer after \p source, as pfb.channelizer_ccf does, and
//! returns it.
inline basic_block_sptr add_stock_channelizer(const top_block_sptr& graph,
                                              const basic_block_sptr& source,
                                              int channels,
                                              const std::vector<float>& taps,
                                              float oversample_rate)
{
    const auto dealer = blocks::stream_to_streams::make(sizeof(gr_complex), channels);
    auto bank = filter::pfb_channelizer_ccf::make(channels, taps, oversample_rate);
    graph->connect(source, 0, dealer, 0);
    for (int channel = 0; channel < channels; ++channel) {
        graph->connect(dealer, channel, bank, channel);
    }
    return bank;
}

} // namespace gr::cuda::bench
