// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/channel_state.h"

namespace gr::cuda::dsp {

constexpr int most_steps_in_a_pass = 1 << 24;

//! A scan on each of many channels, which goes on in each call from where the last ended.
template <class State>
class carried_scan
{
public:
    explicit carried_scan(unsigned channels);

    //! Queues \p steps of each channel. carried_scan.cuh says what a Recurrence has.
    template <class Recurrence>
    void run(const Recurrence& recurrence, unsigned steps, cudaStream_t stream);

    //! Undoes the last run(), which had from 1 to most_steps_in_a_pass of a lone channel.
    void take_back() { d_state.take_back(); }

    //! On the device: each channel's state, once the calls so far have run.
    State* states() const { return d_state.newest(); }

private:
    unsigned d_channels;
    unsigned d_most_tiles;
    device_array<State> d_summaries; //!< of each tile and channel
    device_array<State> d_ends;      //!< the state after each
    channel_state<State> d_state;
};

} // namespace gr::cuda::dsp
