// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/position.h"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace gr::cuda {

/*!
 * How many items an edge should hold: what its slowest reader takes in 16 ms.
 *
 * A fast stream gets large calls and a slow one keeps a short delay. It starts at 0, and
 * the caller applies the floor. Larger calls raise the rate, so it climbs by itself.
 */
class fill_limit
{
public:
    using clock = std::chrono::steady_clock;

    fill_limit(position drained, clock::time_point now) : d_drained(drained), d_since(now)
    {
    }

    position items() const { return static_cast<position>(d_items); }

    //! Items a second.
    double rate() const { return d_items / horizon.count(); }

    void observe(position drained, clock::time_point now)
    {
        const std::chrono::duration<double> elapsed = now - d_since;
        if (elapsed < window) {
            return;
        }
        const double rate = static_cast<double>(drained - d_drained) / elapsed.count();
        // A rate must last two windows: filling the buffers downstream is only a burst.
        const double sustained = std::min(rate, d_last_rate);
        const double decayed = d_items * std::pow(decay_per_window, elapsed / window);
        d_items = std::max(sustained * horizon.count(), decayed);
        d_last_rate = rate;
        d_drained = drained;
        d_since = now;
    }

private:
    static constexpr std::chrono::duration<double> horizon{ 0.016 };
    static constexpr std::chrono::duration<double> window{ 0.005 };
    static constexpr double decay_per_window = 0.8; // rides out a hiccup

    position d_drained;
    clock::time_point d_since;
    double d_last_rate = 0;
    double d_items = 0;
};

} // namespace gr::cuda
