// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/common/compensated.h"
#include "dsp/filters/iir.h"
#include "dsp/statistics/reductions.h"
#include "runtime/device_table.h"
#include "runtime/stream.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

namespace gr::cuda::testing {
namespace {

using dsp::compensated;
using dsp::compensated_of;

double exact(compensated value) { return double{ value.high } + value.low; }

TEST(compensated_numbers, keep_45_bits_of_the_largest_operand)
{
    std::mt19937 random(1); // NOLINT(cert-msc*): seeded, so that a failure repeats
    std::uniform_real_distribution<double> part(-1, 1);
    const auto draw = [&] {
        return compensated_of(part(random) * std::exp2(20 * part(random)));
    };
    for (int round = 0; round < 100'000; ++round) {
        const compensated a = draw();
        const compensated b = draw();
        const compensated c = draw();
        const double product = exact(b) * exact(c);
        ASSERT_NEAR(exact(minus(a, b)),
                    exact(a) - exact(b),
                    0x1p-45 * std::max(std::abs(a.high), std::abs(b.high)));
        ASSERT_NEAR(exact(add_product(a, b, c)),
                    exact(a) + product,
                    0x1p-45 * std::max(std::abs(exact(a)), std::abs(product)));
    }
}

TEST(compensated_numbers, go_on_adding_where_a_float_has_stopped)
{
    compensated total{ 0x1p30F, 0 };
    for (int term = 0; term < 1'000'000; ++term) {
        total = plus(total, { 1, 0 });
    }
    EXPECT_EQ(exact(total), 0x1p30 + 1e6);
}

TEST(compensated_numbers, keep_an_infinity_as_floats_do)
{
    const compensated one{ 1, 0 };
    const compensated infinite = plus(plus(one, { INFINITY, 0 }), one);
    EXPECT_EQ(infinite.high, INFINITY);
    EXPECT_EQ(add_product(one, infinite, compensated_of(-0.1)).high, -INFINITY);
    EXPECT_TRUE(std::isnan(minus(infinite, infinite).high));
}

TEST(compensated_numbers, reach_every_integer_and_saturate)
{
    const double most = INT32_MAX;
    for (const double size : { 0.0,
                               0.9,
                               1.0,
                               99.9999999,
                               100.0000001,
                               0x1p24 + 1,
                               1e9 + 0.5,
                               most - 0.5,
                               most,
                               most + 1,
                               most + 2,
                               0x1p32 - 1,
                               1e30 }) {
        for (const double value : { size, -size }) {
            EXPECT_EQ(dsp::truncated_to<int32_t>(compensated_of(value)),
                      std::clamp(std::trunc(value), -most - 1, most))
                << value;
            EXPECT_EQ(dsp::truncated_to<int8_t>(compensated_of(value)),
                      std::clamp(std::trunc(value), -128.0, 127.0))
                << value;
        }
    }
}

std::vector<float> fetched(const device_array<float>& values, size_t count, stream& queue)
{
    std::vector<float> result(count);
    active_backend().copy(result.data(),
                          values.data(),
                          count * sizeof(float),
                          cudaMemcpyDeviceToHost,
                          queue.get());
    queue.synchronize();
    return result;
}

std::vector<float> wavering_ones(size_t count)
{
    std::vector<float> values(count);
    for (size_t index = 0; index < count; ++index) {
        values[index] = 1 + static_cast<float>(index * 7919 % 1009) / 1009;
    }
    return values;
}

// In floats, the slowest pole is 1. The calls are long enough for the most runs.
TEST(long_sums, a_slow_pole_remembers_millions_of_samples)
{
    constexpr unsigned call = 3 * 700'001;
    const std::vector<float> input = wavering_ones(call);
    const auto in = device_table(input);
    const device_array<float> out(call);
    stream queue;
    for (const auto& [alpha, channels] :
         { std::pair{ 1e-5, 1U }, { 1e-9, 1U }, { 1e-6, 3U } }) {
        const auto filter = dsp::parallel_iir::make(dsp::smoothing(alpha), channels);
        std::vector<double> state(channels);
        for (int round = 0; round < 2; ++round) {
            filter->run(in.data(), out.data(), call / channels, queue.get());
            const std::vector<float> output = fetched(out, call, queue);
            for (size_t index = 0; index < call; ++index) {
                double& now = state[index % channels];
                now = (1 - alpha) * now + alpha * input[index];
                ASSERT_NEAR(output[index], now, 1e-7 * now) << alpha << " at " << index;
            }
        }
    }
}

TEST(long_sums, a_group_of_millions_is_the_nearest_float)
{
    const std::vector<float> input = wavering_ones(20'000'000);
    const auto in = device_table(input);
    const device_array<float> out(1);
    stream queue;
    dsp::sum_groups(in.data(), out.data(), 1, input.size(), 1, queue.get());
    EXPECT_EQ(fetched(out, 1, queue)[0],
              static_cast<float>(std::accumulate(input.begin(), input.end(), 0.0)));
}

} // namespace
} // namespace gr::cuda::testing
