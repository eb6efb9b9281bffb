// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/channel_state.h"

namespace gr::cuda::dsp {

//! A scan on each of many channels, which goes on in each call from where the last ended.
template <class State>
class carried_scan
{
public:
    explicit carried_scan(unsigned channels);

    //! Queues \p steps of each channel. carried_scan.cuh says what a Recurrence has.
    template <class Recurrence>
    void run(const Recurrence& recurrence, unsigned steps, cudaStream_t stream);

private:
    unsigned d_channels;
    unsigned d_most_runs;
    device_array<State> d_run_ends;
    channel_state<State> d_state;
};

} // namespace gr::cuda::dsp
