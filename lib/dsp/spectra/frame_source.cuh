// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/ports.cuh"
#include "dsp/spectra/block_fft.cuh"

namespace gr::cuda::dsp {

//! Weighted frames of a stream, as an FFT takes them.
struct frame_source {
    const void* samples;
    bool is_real;
    const float2* weights; //!< null for none, but only for load()
    unsigned hop;
    bool swaps_halves; //!< point 0 is sample size / 2
    bool scrubs = false;

    __host__ __device__ static float2 scrubbed(float2 z)
    {
        constexpr float largest = 1e9F; // the power of any frame of these is finite
        return fabsf(z.x) + fabsf(z.y) <= largest ? z : float2{};
    }

    template <bool Real>
    __host__ __device__ float2 weighted(size_t frame, ptrdiff_t sample) const
    {
        using value = std::conditional_t<Real, float, float2>;
        return times(
            read_only(weights + sample),
            read_only(static_cast<const value*>(samples) + frame * hop + sample));
    }

    template <unsigned Size, class Load = own_pointers>
    __device__ __forceinline__ void
    load(fft_points& points, unsigned frame, const Load& port = {}) const
    {
        const ptrdiff_t first = block_fft<Size>::index_of(0);
        const ptrdiff_t swap = swaps_halves ? Size / 2 : 0;
        const auto sample_of = [&](int k) {
            return (k < points_per_thread / 2 ? first + swap : first - swap) +
                   k * block_fft<Size>::threads;
        };
        const auto load_as = [&](auto zero) {
            using value = decltype(zero);
            value values[points_per_thread];
            read_port(values, port, static_cast<const value*>(samples), [&](int k) {
                return size_t{ frame } * hop + sample_of(k);
            });
            if constexpr (std::is_class_v<value>) {
                if (weights == nullptr) {
#pragma unroll
                    for (int k = 0; k < points_per_thread; ++k) {
                        points[k] = values[k];
                    }
                    return;
                }
            }
#pragma unroll
            for (int k = 0; k < points_per_thread; ++k) {
                const float2 weight = read_only(weights + sample_of(k));
                if constexpr (std::is_class_v<value>) {
                    points[k] = times(weight, values[k]);
                } else { // with fused ports, no branch keeps these from the FFT's sums
                    points[k] = { rounded_product(weight.x, values[k]),
                                  rounded_product(weight.y, values[k]) };
                }
            }
        };
        if constexpr (is_fused<Load>) {
            load_as(decltype(port.finish(port.fetch(0), 0)){});
        } else {
            is_real ? load_as(float{}) : load_as(float2{});
        }
        if (scrubs) {
#pragma unroll
            for (float2& point : points) {
                point = scrubbed(point);
            }
        }
    }
};

//! The job of a windowed_fft.
template <unsigned Size>
struct frame_transform {
    using fft = block_fft<Size>;
    static constexpr unsigned most_threads = fft::threads_per_block;
    static constexpr unsigned resident_blocks = 1024 / most_threads;
    frame_source source;
    bool forward;
    float2* out;
    unsigned frames;

    template <class Load, class Store>
    __device__ __forceinline__ void operator()(const Load& load, const Store& store) const
    {
        fft_points points;
        source.load<Size>(points, min(fft::number(), frames - 1), load);
        if (!forward) {
            swap_parts(points);
        }
        fft::forward(points);
#pragma unroll
        for (float2& point : points) {
            settle(point);
        }
        if (!forward) {
            swap_parts(points);
        }
        if (fft::number() < frames) {
            const ptrdiff_t first = fft::number() * Size + fft::index_of(0);
#pragma unroll
            for (int k = 0; k < points_per_thread; ++k) {
                write_port(store, out, first + k * fft::threads, points[k]);
            }
        }
    }
};

} // namespace gr::cuda::dsp
