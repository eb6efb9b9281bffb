// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/call_cost.h"

#include <algorithm>
#include <utility>

namespace gr::cuda {
namespace {

constexpr call_cost::seconds cost_window{ 0.02 };

// With quicker calls than this, fill_limit climbs at its usual horizon.
constexpr call_cost::seconds slow_call{ 0.002 };

// A call takes half the fill, so this lets the fixed cost be an eighth of the time.
constexpr double horizon_in_fixed_costs = 16;

constexpr int most_trials = 4;
constexpr int calls_between_trials = 256; //!< of a block that seemed to pace

} // namespace

void call_cost::observe(const call& latest, clock::time_point now)
{
    if (trial() != 0) {
        judge_trial(latest);
        d_window_start = now;
        return;
    }
    d_window_sum.items += latest.items;
    d_window_sum.time += latest.time;
    d_window_busy += latest.took_its_offer ? latest.time : seconds{};
    ++d_window_calls;
    if (now - d_window_start < cost_window) {
        return;
    }
    const int calls = std::exchange(d_window_calls, 0);
    const call sum = std::exchange(d_window_sum, {});
    const seconds time_before = d_usual.items > 0 ? d_usual.time : seconds::max();
    d_usual = { sum.items / calls, sum.time / calls, true };
    d_duty = std::min(1.0,
                      std::exchange(d_window_busy, {}) /
                          (now - std::exchange(d_window_start, now)));
    if (d_duty < 0.5 || d_usual.time < slow_call) {
        return;
    }
    if (d_is_all_fixed) {
        d_fixed = d_usual.time;
        return;
    }
    d_calls_since_trial += d_fixed < slow_call ? calls : 0;
    // One slow window may be a hiccup.
    if (std::min(d_usual.time, time_before) > 2 * d_time_at_trial ||
        d_usual.time < d_time_at_trial / 2 ||
        d_calls_since_trial > calls_between_trials) {
        d_time_at_trial = d_usual.time;
        d_calls_since_trial = 0;
        d_trials_left = most_trials;
        d_has_one_result = false;
        ++d_trial_number;
    }
}

// A paced block may happen to wait in one tiny call, so a high cost takes two to show.
void call_cost::judge_trial(const call& tiny)
{
    --d_trials_left;
    ++d_trial_number;
    if (tiny.items > 0 && 2 * tiny.items <= d_usual.items) {
        const double share = tiny.items / d_usual.items;
        const seconds fixed =
            std::max(seconds{}, (tiny.time - d_usual.time * share) / (1 - share));
        d_fixed = d_has_one_result ? std::min(d_fixed, fixed) : fixed;
        if (std::exchange(d_has_one_result, true) || d_fixed < slow_call / 2) {
            d_trials_left = 0;
        }
    } else if (d_trials_left == 0 && !d_has_one_result) {
        d_fixed = d_usual.time; // its calls cannot be smaller, so try larger ones
    }
}

// This is scaled by the share of the time for which the block is busy, so that a block
// that keeps up with a paced stream adds little delay.
call_cost::seconds call_cost::horizon() const
{
    return trial() != 0 && d_has_one_result
               ? seconds{}
               : horizon_in_fixed_costs * d_duty * std::min(d_fixed, d_usual.time);
}

} // namespace gr::cuda
