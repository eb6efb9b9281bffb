// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/channels/fader.h"

#include "dsp/common/numbers.h"
#include "dsp/common/quick_math.h"
#include "dsp/pointwise/transform.cuh"
#include "runtime/device_table.h"

#include <random>

namespace gr::cuda::dsp {
namespace {

constexpr unsigned levels = fader::stages / 2;
constexpr double level_width = 2 * M_PI / levels;

//! In 2^-32 turns, after \p samples of the leg's stage in the sweep of that number.
__host__ __device__ uint32_t turned(const fader::path& path,
                                    const fader::leg& leg,
                                    uint64_t sweep,
                                    uint64_t samples)
{
    return (sweep * path.per_sweep + leg.before + samples * leg.per_sample) >> 32;
}

__host__ __device__ float2 phasor_of_word(uint32_t phase)
{
    constexpr float radians_per_step = 3.14159265358979F * 0x1p-31F;
    return quick_phasor(static_cast<float>(static_cast<int32_t>(phase)) *
                        radians_per_step);
}

uint32_t word_of_radians(double radians) { return angle_of_radians(radians) >> 32; }

struct faded_sample {
    using input = float2;
    using output = float2;
    const fader::path* paths;
    const fader::leg* legs;
    unsigned path_count;
    fader::weights weight;
    uint64_t first_stage;
    uint64_t done_in_stage;
    unsigned left_in_stage; //!< these two are cut to 2^31, which no call reaches
    divider stage_length;

    __host__ __device__ float2 operator()(float2 z, position at) const
    {
        uint64_t stage = first_stage;
        uint64_t samples = done_in_stage + at.in_call + 1;
        if (at.in_call >= left_in_stage) {
            const auto [passed, rest] = stage_length.divide(at.in_call - left_in_stage);
            stage += passed + 1;
            samples = rest + 1;
        }
        const fader::leg* row =
            legs + static_cast<unsigned>(stage % fader::stages) * path_count;
        const auto gain_of = [&](unsigned index) {
            const fader::path path = paths[index];
            const fader::leg leg = row[index];
            const uint32_t turn = turned(path, leg, stage / fader::stages, samples);
            return float2{ phasor_of_word(path.real_phase + turn).x,
                           phasor_of_word(path.imag_phase + turn).y };
        };
        float2 scattered{};
        for (unsigned index = 1; index < path_count; ++index) {
            scattered = plus(scattered, gain_of(index));
        }
        return times(
            z,
            add_product(times(scattered, weight.scattered), gain_of(0), weight.direct));
    }
};

} // namespace

// It draws what the stock block draws, in the same order.
fader::fader(unsigned scattered_paths, uint32_t seed)
    : d_paths(scattered_paths + 1), d_legs(stages * d_paths.size())
{
    std::mt19937 generator(seed);
    std::uniform_real_distribution<double> any_angle(-M_PI, M_PI);
    d_stage = static_cast<uint64_t>((any_angle(generator) + M_PI) / level_width);
    d_direct_angle = any_angle(generator);
    for (path& each : d_paths) {
        each.real_phase = word_of_radians(any_angle(generator));
        each.imag_phase = word_of_radians(any_angle(generator));
    }
    d_paths[0].imag_phase = d_paths[0].real_phase;
    set_motion(0, 0);
}

std::vector<fader::leg> fader::legs_for(double doppler, uint64_t stage_length) const
{
    const size_t count = d_paths.size();
    const double quarters = 4.0 * static_cast<double>(count - 1);
    std::vector<leg> legs(stages * count);
    for (size_t index = 0; index < count; ++index) {
        angle so_far = 0;
        for (unsigned stage = 0; stage < stages; ++stage) {
            const double swept =
                (std::min(stage, stages - 1 - stage) + 0.5) * level_width;
            const double arrival =
                index == 0
                    ? d_direct_angle
                    : (2 * M_PI * static_cast<double>(index - 1) + swept) / quarters;
            const angle per_sample = angle_of_turns(doppler * std::cos(arrival));
            legs[stage * count + index] = { so_far, per_sample };
            so_far += per_sample * stage_length;
        }
    }
    return legs;
}

void fader::shift_phases(int sign)
{
    const leg* row = &d_legs[d_stage % stages * d_paths.size()];
    for (path& each : d_paths) {
        const uint32_t turn = sign * turned(each, *row++, d_stage / stages, d_in_stage);
        each.real_phase += turn;
        each.imag_phase += turn;
    }
}

void fader::set_motion(double doppler, double sweep_speed)
{
    const auto length = static_cast<uint64_t>(
        std::clamp(std::round(level_width / std::abs(sweep_speed)), 1.0, 0x1p62));
    std::vector<leg> legs = legs_for(doppler, length);
    d_device_legs = device_table(legs);

    shift_phases(1);
    if (sweeps_upwards() == (sweep_speed < 0)) {
        d_stage = stages - 1 - d_stage % stages;
    }
    d_stage_length = length;
    d_in_stage = std::min(d_in_stage, length - 1);
    d_legs = std::move(legs);
    const leg* last = &d_legs[(stages - 1) * d_paths.size()];
    for (path& each : d_paths) {
        each.per_sweep = last->before + last->per_sample * length;
        ++last;
    }
    shift_phases(-1);
    d_device_paths = device_table(d_paths);
}

void fader::run(const weights& weight,
                const float2* in,
                float2* out,
                unsigned count,
                cudaStream_t stream)
{
    const auto cut = [](uint64_t samples) {
        return static_cast<unsigned>(std::min<uint64_t>(samples, 1U << 31));
    };
    const faded_sample fade{ d_device_paths.data(),
                             d_device_legs.data(),
                             static_cast<unsigned>(d_paths.size()),
                             weight,
                             d_stage,
                             d_in_stage,
                             cut(d_stage_length - d_in_stage),
                             divider(cut(d_stage_length)) };
    transform(fade, in, out, count, stream);
    d_stage += (d_in_stage + count) / d_stage_length;
    d_in_stage = (d_in_stage + count) % d_stage_length;
}

} // namespace gr::cuda::dsp
