// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/displays/circle_count.h"
#include "dsp/filters/silence.h"
#include "dsp/pointwise/arithmetic.h"
#include "dsp/pointwise/conversion.h"
#include "dsp/sources/noise.h"
#include "runtime/stream.h"
#include "testing/process.h"

#include <cstring>
#include <numeric>
#include <random>
#include <set>

namespace gr::cuda::testing {
namespace {

// Kernels on either backend can use pinned memory directly.
template <class Op>
void expect_right_at_every_alignment(const Op& op)
{
    using input = typename Op::input;
    using output = typename Op::output;
    constexpr size_t room = 5000;
    const pinned_array<input> in(room);
    const pinned_array<output> out(room);
    std::mt19937 random(1);
    for (size_t index = 0; index < room;
         ++index) { // small whole numbers, so results are exact
        in.data()[index].x = static_cast<uint8_t>(random());
        in.data()[index].y = static_cast<uint8_t>(random());
    }
    stream queue;
    for (const size_t count : { 0, 1, 2, 3, 7, 1024, 2047, 2049, 4099 }) {
        for (size_t offsets = 0; offsets < 16; ++offsets) {
            const size_t from = offsets / 4;
            const size_t to = offsets % 4;
            std::vector<output> expected(room);
            std::transform(
                in.data() + from, in.data() + from + count, expected.data() + to, op);
            std::fill_n(out.data(), room, output{});
            dsp::transform(op, in.data() + from, out.data() + to, count, queue.get());
            queue.synchronize();
            // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits must match
            ASSERT_EQ(std::memcmp(out.data(), expected.data(), room * sizeof(output)), 0)
                << count << " values from " << from << " to " << to;
        }
    }
}

TEST(kernels, transform_writes_just_its_span_at_every_alignment)
{
    expect_right_at_every_alignment(dsp::multiply_by_complex{ { 3, -2 } });
    expect_right_at_every_alignment(dsp::magnitude_squared{});
    expect_right_at_every_alignment(dsp::pair_to_complex<uint8_t>{ 127.5F });
}

template <class Part>
void expect_pairs_from_each_part_on()
{
    constexpr int count = 3001;
    const pinned_array<Part> parts(2 * count + 8);
    const pinned_array<float2> out(count);
    std::generate_n(parts.data(), 2 * count + 8, std::minstd_rand());
    stream queue;
    for (int first = 0; first < 8; ++first) {
        const void* input = parts.data() + first;
        void* output = out.data();
        dsp::pointwise<dsp::pair_to_complex<Part>>::apply(
            {}, { &input, 1 }, { &output, 1 }, count, queue.get());
        queue.synchronize();
        for (int index = 0; index < count; ++index) {
            ASSERT_EQ(out.data()[index].x, parts.data()[first + 2 * index]) << first;
            ASSERT_EQ(out.data()[index].y, parts.data()[first + 2 * index + 1]) << first;
        }
    }
}

// A misaligned access faults on the GPU. On the CPU only UBSan sees it.
TEST(kernels, interleaved_input_may_start_at_an_odd_item)
{
    expect_pairs_from_each_part_on<int8_t>();
    expect_pairs_from_each_part_on<int16_t>();
}

TEST(kernels, a_fold_takes_inputs_that_are_aligned_differently)
{
    constexpr int count = 3001;
    const pinned_array<int16_t> ramp(count + 8);
    const pinned_array<int16_t> out(count + 8);
    std::iota(ramp.data(), ramp.data() + count + 8, 0);
    stream queue;
    for (int offsets = 0; offsets < 8 * 8 * 8; offsets += 3) {
        const std::array<const void*, 2> inputs{ ramp.data() + offsets % 8,
                                                 ramp.data() + offsets / 8 % 8 };
        int16_t* sums = out.data() + offsets / 64;
        void* output = sums;
        dsp::pointwise<dsp::across_inputs<dsp::operation::add, int16_t>>::apply(
            {}, { inputs.data(), 2 }, { &output, 1 }, count, queue.get());
        queue.synchronize();
        for (int index = 0; index < count; ++index) {
            ASSERT_EQ(sums[index], 2 * index + offsets % 8 + offsets / 8 % 8) << offsets;
        }
    }
}

//! \p Stored is what the input holds, and \p sound a value of it other than 0.
template <class Sample, class Stored>
void expect_just_the_silent_windows(dsp::stored_as input, Stored sound)
{
    std::mt19937 random(1);
    const auto up_to = [&](unsigned most) {
        return static_cast<unsigned>(
            std::pow(most + 1, std::uniform_real_distribution<>()(random)));
    };
    size_t silent_windows = 0;
    for (unsigned round = 0; round < 100; ++round) {
        const dsp::thread_team team{ 256U << round % 3 };
        const unsigned count = 32 * (round % 4 == 0 ? team.threads : up_to(team.threads));
        const dsp::window_span windows{
            up_to(500) - 1, count, up_to(20'000), 1 + round % 2, round % 4 / 3
        };
        // The gaps are about a window long, and the input may start late or end early.
        const unsigned items = count + windows.length + up_to(1000) - up_to(32);
        const int start = 100 - static_cast<int>(up_to(200));
        std::vector<Stored> values(size_t{ items } * windows.channels, sound);
        std::set<int> sounds;
        for (unsigned item = 0, next = up_to(items); item < items; ++item) {
            if (item == next) {
                sounds.insert(static_cast<int>(item) - start);
                next += random() % 4 == 0 ? up_to(items) : windows.length + random() % 3;
            } else {
                values[item * windows.channels + windows.channel] = Stored{};
            }
        }
        std::vector<unsigned> expected;
        for (unsigned item = windows.first; item < windows.first + count; ++item) {
            const auto next = sounds.lower_bound(static_cast<int>(item));
            if (next == sounds.end() || *next - item >= windows.length) {
                expected.push_back(item);
            }
        }

        const dsp::fir_call<Sample> call{
            { reinterpret_cast<const Sample*>(values.data()), items, start },
            nullptr,
            0,
            0,
            input
        };
        std::vector<unsigned> scratch(
            size_t{ dsp::silence_words_per_thread } * team.threads, random());
        std::vector<unsigned> found;
        dsp::find_silence<Sample>(
            team, call, windows, scratch.data(), [&](unsigned item) {
                found.push_back(item);
            });
        std::sort(found.begin(), found.end());
        ASSERT_EQ(found, expected) << "in round " << round;
        silent_windows += found.size();
    }
    EXPECT_GT(silent_windows, 1000);
}

TEST(kernels, the_search_for_silence_finds_just_the_windows_of_zeros)
{
    expect_just_the_silent_windows<float>(dsp::stored_as::samples, NAN);
    expect_just_the_silent_windows<float2>(dsp::stored_as::samples, float2{ 0, 1e-40F });
    expect_just_the_silent_windows<float2>(dsp::stored_as::floats, -1.0F);
    expect_just_the_silent_windows<float2>(dsp::stored_as::shorts, int16_t{ 1 });
}

TEST(kernels, a_divider_divides_every_32_bit_number)
{
    std::mt19937 random(1);
    for (int round = 0; round < 20'000; ++round) {
        const unsigned divisor = std::max<unsigned>(1, (random() >> 1) >> round % 31);
        const unsigned multiple = random() / divisor * divisor;
        for (const unsigned by : { divisor, 1U << round % 32 }) {
            for (const unsigned number : { multiple, multiple - 1, UINT32_MAX }) {
                const auto [quotient, remainder] = dsp::divider(by).divide(number);
                ASSERT_EQ(quotient, number / by) << number << " / " << by;
                ASSERT_EQ(remainder, number % by);
            }
        }
    }
}

TEST(kernels, noise_is_philox_and_does_not_repeat_past_32_bits)
{
    const pinned_array<float2> out(2);
    stream queue;
    const auto pair_at = [&](uint64_t first) {
        dsp::generate(
            { dsp::distribution::uniform, 1, 0 }, first, out.data(), 2, queue.get());
        queue.synchronize();
        return std::array{
            out.data()[0].x, out.data()[0].y, out.data()[1].x, out.data()[1].y
        };
    };
    // Philox4x32-10's known answer for a zero counter and key.
    const std::array<uint32_t, 4> known{ 0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8 };
    const auto start = pair_at(0);
    for (size_t index = 0; index < known.size(); ++index) {
        EXPECT_NEAR(start[index], static_cast<int32_t>(known[index]) * 0x1p-31, 0x1p-24);
    }
    for (const int bit : { 31, 32, 33, 34, 63 }) {
        EXPECT_NE(pair_at(uint64_t{ 1 } << bit), start) << bit;
    }
}

TEST(kernels, the_circle_count_is_exact_past_32_bits)
{
    constexpr size_t count = (1 << 20) + 5;
    const pinned_array<float2> host(count);
    std::fill_n(host.data(), count, float2{ 0.5F, -0.5F });
    host.data()[0] = { 1, 0 };
    host.data()[1] = { 1, 0.001F };
    host.data()[2] = { NAN, 0 };
    host.data()[count - 1] = { 0, -INFINITY };
    const device_array<float2> points(count);
    stream queue;
    active_backend().copy(points.data(),
                          host.data(),
                          count * sizeof(float2),
                          cudaMemcpyHostToDevice,
                          queue.get());

    dsp::circle_counter counter(queue.get());
    constexpr uint64_t rounds = 4100;
    for (uint64_t round = 0; round < rounds; ++round) {
        counter.add(points.data(), count);
    }
    dsp::tally_copy copy;
    counter.request_tally(copy);
    const auto tally = copy.await();
    EXPECT_EQ(tally.points, rounds * count);
    EXPECT_EQ(tally.inside, rounds * (count - 3));
    EXPECT_GT(tally.inside, uint64_t{ 1 } << 32);
}

} // namespace
} // namespace gr::cuda::testing
