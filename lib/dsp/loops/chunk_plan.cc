// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/loops/chunk_plan.h"

#include <algorithm>
#include <climits>
#include <cmath>

namespace gr::cuda::dsp {
namespace {

// Noise cannot be told from a faint signal but by trying a longer warm-up. That takes one
// thread's time, so a loop that is slower to forget than this counts as out of lock.
constexpr double most_learned_warm_up = 1 << 18;

} // namespace

std::vector<unsigned> chunk_plan::rounds() const
{
    std::vector<unsigned> runs{ 1 };
    for (unsigned run = 2; run < longest; run *= 4) {
        runs.push_back(run);
    }
    // The second of these carries the ends of the first's runs into the runs after them.
    runs.insert(runs.end(), longest < chunks ? 2 : 1, longest);
    return runs;
}

int chunk_planner::longest_call(double memory)
{
    return memory > 1 << 21 ? 1 << 18 : INT_MAX;
}

chunk_plan chunk_planner::plan(const loop_call& call, const needs& loop)
{
    const double items = std::max(call.end, 1);
    d_most_scale = std::clamp(most_learned_warm_up / loop.memory, 1.0, 256.0);
    d_scale = std::min(d_scale, d_most_scale);
    d_has_many_channels = call.channels > 1;
    d_is_long_call = items >= most_learned_warm_up;
    // Short calls have time for the longest warm-up, or they would have grown.
    const double scale = d_is_long_call ? d_scale : std::max(d_scale, d_abandoned_scale);
    const double warm_up = std::max(loop.memory * scale, 32.0);
    const double wanted =
        std::max({ warm_up / 4, items * call.channels / loop.most_chunks, 48.0 });
    if (items <= warm_up + 3 * wanted) {
        d_scale = d_scale > 1 ? std::max(0.9 * d_scale, 1.0) : d_scale;
        return { static_cast<int>(items), 0, 1, 1 };
    }
    // At a power of two, the threads' streams would all fall in one set of the cache.
    const int length = 16 * (static_cast<int>(wanted / 16) | 1);

    // On noise a call takes about three of the longest runs. So these grow with the call,
    // but leave it several times as fast as one thread.
    // Those after an abandoned warm-up are longer, in case a faint signal comes.
    const double longest =
        std::max({ 4 * warm_up,
                   std::min(32 * warm_up, items / 8),
                   std::min(4 * loop.memory * d_abandoned_scale, items / 32),
                   items / 256,
                   static_cast<double>(loop.least_items) });
    const double chunks = std::ceil(items / length);
    return { length,
             static_cast<int>(warm_up),
             static_cast<unsigned>(chunks),
             static_cast<unsigned>(std::min(std::ceil(longest / length), chunks)) };
}

void chunk_planner::learn(const loop_outcome& outcome)
{
    const bool many_failed = 4 * outcome.repaired > outcome.joins;
    const double nearly_most = 0.7 * d_most_scale;
    const bool is_out_of_lock = outcome.unchecked > 0 || d_scale > nearly_most;
    if (many_failed && is_out_of_lock && d_is_long_call) {
        // No warm-up would do, and a long one would leave the loop hardly faster than one
        // thread.
        d_abandoned_scale = std::max(d_abandoned_scale, d_scale);
        d_scale = std::min(d_scale, 1.0);
    } else if (many_failed && outcome.unchecked == 0 &&
               (d_is_long_call || d_abandoned_scale < nearly_most)) {
        // Faster than calls grow: a cut call whose joins fail takes longer than a whole
        // one. But a locked loop that has cut too deep is only just short, and the calls
        // of many channels cannot grow to suit a warm-up that has overshot.
        d_scale *= d_did_join || d_scale < 1 || d_has_many_channels ? 1.5 : 4;
    } else if (outcome.unchecked == 0 && 200 * outcome.repaired < outcome.joins) {
        d_scale = std::max(0.9 * d_scale, 0.25);
        d_abandoned_scale = 0;
    }
    if (outcome.joins > 0) {
        d_did_join = !many_failed && outcome.unchecked == 0;
    }
}

} // namespace gr::cuda::dsp
