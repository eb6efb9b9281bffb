// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/loops/chunk_plan.h"

#include <algorithm>
#include <climits>
#include <cmath>

namespace gr::cuda::dsp {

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
    // In a short call noise cannot be told from a faint signal, so it lengthens the
    // warm-up too. Beyond this, a full ring of noise would run no faster than the stock
    // block.
    constexpr double most_learned_warm_up = 1 << 18;
    d_scale = std::min(d_scale, std::max(most_learned_warm_up / loop.memory, 1.0));
    const double items = std::max(call.end, 1);
    const double warm_up = std::max(loop.memory * d_scale, 32.0);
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
    const double longest = std::max({ 4 * warm_up,
                                      std::min(32 * warm_up, items / 8),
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
    // Out of lock, no warm-up would do.
    if (outcome.unchecked == 0 && 4 * outcome.repaired > outcome.joins) {
        d_scale = std::min(1.5 * d_scale, 256.0);
    } else if (outcome.unchecked == 0 && 200 * outcome.repaired < outcome.joins) {
        d_scale = std::max(0.9 * d_scale, 0.25);
    }
}

} // namespace gr::cuda::dsp
