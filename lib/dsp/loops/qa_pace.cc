// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/loops/carrier_loops.h"
#include "dsp/loops/loop_engine.h"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

namespace gr::cuda::testing {
namespace {

using pll = dsp::phase_locked_loop<dsp::pll_output::frequency>;

//! Drives a PLL's engine as its block does, and counts the steps that a GPU must take in
//! turn.
class paced_loop
{
public:
    paced_loop(float alpha, float beta)
        : d_loop{ { {}, { alpha, beta }, 0, 1 }, false, 0 }
    {
    }

    //! Returns the items that a call of fresh noise gets through for each such step.
    double call_on_noise(int items)
    {
        std::vector<float2> noise(items);
        std::uniform_real_distribution<float> part(-1, 1);
        std::generate(noise.begin(), noise.end(), [&] {
            return float2{ part(d_random), part(d_random) };
        });
        const auto in = device_table(noise);
        const device_array<float> out(items);
        const dsp::loop_call call{
            in.data(), out.data(), {},      1, static_cast<unsigned>(items),
            1,         items,      nullptr, 0, 0,
            0,         0,          0,       0
        };
        const dsp::chunk_plan plan = plan_for(items);
        const pinned_array<dsp::loop_outcome> outcome(1);
        stream queue;
        d_engine.decide(d_loop, call, plan, outcome.data(), {}, queue.get());
        queue.synchronize();
        d_planner.learn(*outcome.data());

        const std::vector<unsigned> rounds = plan.rounds();
        const double chunks_in_turn =
            std::accumulate(rounds.begin(), rounds.end(), 3.0 + plan.longest);
        return outcome.data()->ready / (plan.warm_up + chunks_in_turn * plan.length);
    }

    dsp::chunk_plan plan_for(int items)
    {
        dsp::loop_call call{};
        call.channels = 1;
        call.end = items;
        return d_planner.plan(call, { d_loop.memory(), pll::most_chunks, 1 });
    }

private:
    pll d_loop;
    dsp::loop_engine<pll> d_engine{ { { 0, 1 }, 0 }, 1 }; // at its limit
    dsp::chunk_planner d_planner;
    std::minstd_rand d_random{ 1 };
};

class loop_pace : public ::testing::Test
{
protected:
    // As a busy block's calls grow.
    void SetUp() override
    {
        for (int items = 4096; items < 600'000; items += items / 2) {
            d_loop.call_on_noise(items);
        }
    }

    paced_loop d_loop{ 0.028F, 0.0004F }; // a bandwidth of 0.01
};

// A CPU core takes about three steps while a GPU's thread takes one.
TEST_F(loop_pace, long_calls_of_noise_are_shared_among_threads)
{
    constexpr int calls = 3;
    double pace = 0;
    for (int call = 0; call < calls; ++call) {
        pace += d_loop.call_on_noise(1'000'000) / calls;
    }
    EXPECT_GT(pace, 5);
}

TEST_F(loop_pace, a_short_call_after_noise_is_not_cut)
{
    EXPECT_EQ(d_loop.plan_for(100'000).chunks, 1);
}

TEST(loop_warm_up, stays_near_what_a_locked_loop_needs)
{
    dsp::loop_call call{};
    call.channels = 1;
    call.end = 1 << 22;
    for (const int needed : { 700, 2500 }) {
        dsp::chunk_planner planner;
        int longest = 0;
        for (int number = 0; number < 100; ++number) {
            const dsp::chunk_plan plan =
                planner.plan(call, { 1000, pll::most_chunks, 1 });
            dsp::loop_outcome outcome{};
            outcome.joins = plan.chunks - 1;
            outcome.repaired = plan.warm_up < needed ? outcome.joins / 2 : 0;
            planner.learn(outcome);
            longest = number < 20 ? 0 : std::max(longest, plan.warm_up);
        }
        EXPECT_LT(longest, 1.6 * needed);
    }
}

} // namespace
} // namespace gr::cuda::testing
