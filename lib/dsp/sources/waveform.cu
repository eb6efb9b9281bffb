// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/sources/waveform.h"

#include "dsp/common/compensated.h"
#include "dsp/sources/value_groups.cuh"

#include <algorithm>

namespace gr::cuda::dsp {
namespace {

constexpr angle quarter_turn = angle{ 1 } << 62;

__host__ __device__ float unit_wave(wave_shape shape, angle phase)
{
    switch (shape) {
    case wave_shape::sine:
        return phasor(phase).y;
    case wave_shape::cosine:
        return phasor(phase).x;
    case wave_shape::square:
        return half_turns(phase) < 0 ? 1 : 0;
    case wave_shape::triangle:
        return 1 - fabsf(half_turns(phase));
    case wave_shape::sawtooth:
        return (1 + half_turns(phase)) / 2;
    default:
        return 1;
    }
}

__host__ __device__ float2 complex_unit_wave(wave_shape shape, angle phase)
{
    if (shape == wave_shape::sine || shape == wave_shape::cosine) {
        return phasor(phase);
    }
    return { unit_wave(shape, phase),
             shape == wave_shape::constant ? 0 : unit_wave(shape, phase - quarter_turn) };
}

template <class T>
struct write_sample {
    waveform<T> wave;
    compensated amplitude; //!< a float would not reach every int32_t
    compensated whole_offset;
    T* out;

    __host__ __device__ void operator()(unsigned index) const
    {
        const angle phase = wave.ramp.at(index);
        if constexpr (std::is_class_v<T>) {
            out[index] = add_product(
                wave.offset, complex_unit_wave(wave.shape, phase), amplitude.high);
        } else if constexpr (std::is_floating_point_v<T>) {
            out[index] = wave.offset + amplitude.high * unit_wave(wave.shape, phase);
        } else {
            // The stock block truncates its ramps after the offset, and the rest before.
            const compensated value =
                times(amplitude, widened(unit_wave(wave.shape, phase)));
            const bool is_ramp =
                wave.shape == wave_shape::triangle || wave.shape == wave_shape::sawtooth;
            out[index] =
                truncated_to<T>(plus(is_ramp ? value : whole_part(value), whole_offset));
        }
    }
};

template <class T>
struct same_group {
    value_group<T> group;

    __host__ __device__ value_group<T> operator()(uint64_t /*number*/) const
    {
        return group;
    }
};

} // namespace

template <class T>
void waveform<T>::generate(T* out, unsigned count, cudaStream_t stream) const
{
    write_sample<T> writer{ *this, compensated_of(amplitude), {}, out };
    if constexpr (std::is_integral_v<T>) {
        writer.whole_offset = compensated_of(offset);
    }
    if (shape != wave_shape::constant) {
        for_each_index<4>(writer, count, stream);
        return;
    }
    T level{};
    writer.out = &level;
    writer(0);
    same_group<T> constant{};
    std::fill_n(constant.group.values, constant.group.size, level);
    // Numbered by their address, the groups are aligned.
    write_groups(
        constant, reinterpret_cast<uintptr_t>(out) / sizeof(T), out, count, stream);
}

template struct waveform<int8_t>;
template struct waveform<int16_t>;
template struct waveform<int32_t>;
template struct waveform<float>;
template struct waveform<float2>;

} // namespace gr::cuda::dsp
