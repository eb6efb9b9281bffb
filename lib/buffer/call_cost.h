// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <chrono>
#include <cstdint>

namespace gr::cuda {

/*!
 * Tells a block whose calls have a fixed cost, such as a neural network, from one that
 * paces the stream, such as a sound card. Both are always in a call. The first needs
 * large calls; the second would only get more delay from them.
 *
 * A block that is busy with slow calls is offered a tiny one as a trial. What that takes
 * is the fixed cost. Unlike trying a larger call, it adds no delay to a paced stream.
 */
class call_cost
{
public:
    using clock = std::chrono::steady_clock;
    using seconds = std::chrono::duration<double>;

    //! A trial is this many times smaller than the calls before it.
    static constexpr int trial_divisor = 32;

    struct call {
        double items;
        seconds time;
        bool took_its_offer; //!< at least half of it: else more would not help
    };

    //! With \p is_all_fixed, a call's whole time counts as fixed, and none is a trial.
    explicit call_cost(clock::time_point now, bool is_all_fixed = false)
        : d_is_all_fixed(is_all_fixed), d_window_start(now)
    {
    }

    void observe(const call& latest, clock::time_point now);

    //! Not 0 if the next call should be a trial. Each trial has a number of its own.
    unsigned trial() const { return d_trials_left > 0 ? d_trial_number : 0; }

    //! How long a stretch of the stream the block's edges should hold.
    seconds horizon() const;

private:
    void judge_trial(const call& tiny);

    bool d_is_all_fixed;
    clock::time_point d_window_start;
    call d_window_sum{};
    seconds d_window_busy{};
    int d_window_calls = 0;

    call d_usual{}; //!< the mean of the last window
    double d_duty = 0;
    seconds d_fixed{};

    seconds d_time_at_trial{};
    int d_calls_since_trial = 0;
    unsigned d_trial_number = 0;
    int d_trials_left = 0;
    bool d_has_one_result = false;
};

} // namespace gr::cuda
