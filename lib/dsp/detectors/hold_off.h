// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/channel_state.h"

namespace gr::cuda::dsp {

/*!
 * A trigger that fires at an item whose flag differs from its level, and then ignores the
 * next `hold` items. A squelch changes its level when it fires, and holds while it ramps.
 * A peak detector stays low, and holds for a symbol.
 */
class hold_off
{
public:
    struct state {
        bool is_high;
        unsigned left; //!< items still to ignore
    };

    explicit hold_off(unsigned channels) : d_channels(channels), d_state(channels) {}

    //! How many words of flags a channel has. The last is never full, and may be empty.
    static constexpr unsigned words_for(unsigned items) { return items / 32 + 1; }

    //! Queues \p items of each channel. hold_off.cuh says what a Listener has.
    template <class Listener>
    void run(const uint32_t* flags,
             unsigned items,
             unsigned hold,
             const Listener& listener,
             cudaStream_t stream);

    //! Undoes the last run().
    void take_back() { d_state.take_back(); }

    //! On the device: each channel's state, once the calls so far have run.
    const state* states() const { return d_state.newest(); }

private:
    unsigned d_channels;
    channel_state<state> d_state;
};

} // namespace gr::cuda::dsp
