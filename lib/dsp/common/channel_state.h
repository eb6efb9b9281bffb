// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/device_table.h"

namespace gr::cuda::dsp {

/*!
 * One State for each channel, on the device, carried from call to call. There are two
 * copies, because a call's last thread block may finish before its first has started.
 */
template <class State>
class channel_state
{
public:
    //! A call reads `before`, and must write all of `after`.
    struct step {
        const State* before;
        State* after;
    };

    explicit channel_state(unsigned channels, const State& initial = {})
        : d_newest(device_table(std::vector<State>(channels, initial))), d_spare(channels)
    {
    }

    //! For the next call. All calls must be on one stream.
    step advance()
    {
        std::swap(d_newest, d_spare);
        return { d_spare.data(), d_newest.data() };
    }

    //! Goes back to before the last call, but no further.
    void take_back() { std::swap(d_newest, d_spare); }

    //! What the last call leaves.
    State* newest() const { return d_newest.data(); }

private:
    device_array<State> d_newest;
    device_array<State> d_spare;
};

} // namespace gr::cuda::dsp
