// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/unroll.h"
#include "dsp/loops/carrier_loops.h"

namespace gr::cuda::dsp {

/*!
 * Turns a signal until its band's two edges have equal power. Their filters are each
 * other's conjugates, so two real filters give both. It has no hold on the phase.
 */
struct band_edge_loop : carrier_loop {
    using output = float2;
    static constexpr unsigned most_threads = 4096;
    static constexpr int most_taps = 512;
    static constexpr int batch = 8;

    struct state : carrier_state {
        int held; //!< outputs in `past`
        //! The newest first. The room for a batch more spares steps() a test for each.
        float2 past[most_taps + batch + 1];

        state() = default;
        state(const state&) = default;

        //! Copies only what is held, which is usually a tenth.
        __host__ __device__ state& operator=(const state& other)
        {
            if (this != &other) {
                static_cast<carrier_state&>(*this) = other;
                held = other.held;
                for (int first = 0; first < other.held; first += batch) {
                    float2 values[batch];
                    GR_CUDA_UNROLL
                    for (int index = 0; index < batch; ++index) {
                        values[index] = other.past[first + index];
                    }
                    GR_CUDA_UNROLL
                    for (int index = 0; index < batch; ++index) {
                        past[first + index] = values[index];
                    }
                }
            }
            return *this;
        }
    };

    //! What a state holds for \p taps: whole batches.
    static int held_for(int taps) { return (taps + batch - 2) / batch * batch; }

    //! The lower edge's, from the newest output's on, and zeros up to held + batch.
    const float2* taps;

    //! The past outputs' share of a whole batch comes first, as it needs no feedback.
    template <class Emit>
    __host__ __device__ void
    steps(state& now, const float2 (&x)[batch], int count, const Emit& emit) const
    {
        edge_sums sums[batch]{};
        float2 window[2 * batch];
        GR_CUDA_UNROLL
        for (int index = 0; index < batch; ++index) {
            window[index] = taps[now.held + index];
        }
        GR_CUDA_NO_UNROLL
        for (int first = now.held - batch; first >= 0; first -= batch) {
            float2 past[batch];
            GR_CUDA_UNROLL
            for (int index = 0; index < batch; ++index) {
                window[batch + index] = window[index];
                window[index] = taps[first + index];
                past[index] = now.past[first + index];
            }
            GR_CUDA_UNROLL
            for (int index = 0; index < batch; ++index) {
                now.past[first + index + count] = past[index];
                GR_CUDA_UNROLL
                for (int step = 0; step < batch; ++step) {
                    sums[step].add(past[index], window[index + 1 + step]);
                }
            }
        }
        carrier_state turning = now;
        GR_CUDA_UNROLL
        for (int step = 0; step < batch; ++step) {
            if (step < count) {
                const float2 y = times(x[step], quick_phasor(turning.phase));
                const float2 kept = power_of(y) < INFINITY ? y : float2{};
                now.past[count - 1 - step] = kept;
                GR_CUDA_UNROLL
                for (int later = step; later < batch; ++later) {
                    sums[later].add(kept, window[later - step]);
                }
                const float error = clipped(sums[step].imbalance(), 1e6F);
                steer(turning, error);
                emit(step,
                     loop_output<float2>{ y,
                                          { turning.frequency, turning.phase, error } });
            }
        }
        static_cast<carrier_state&>(now) = turning;
    }

    //! The detector gives about half the frequency's error, for a signal of unit power.
    double memory() const { return 24 / std::max(double{ gains.beta }, 1e-12); }

    //! Until it is forgotten, such a difference turns the output by under 0.001 radians.
    __host__ __device__ float frequency_tolerance(const state& now) const
    {
        return 2e-4F * gains.beta + 2e-6F * fabsf(now.frequency);
    }

    __host__ __device__ bool agree(const state& a, const state& b) const
    {
        return fabsf(a.frequency - b.frequency) <= frequency_tolerance(a);
    }

    __host__ __device__ void nudge(state& now) const
    {
        now.frequency += 1000 * frequency_tolerance(now);
    }

    __host__ __device__ static exact_turn turn_between(const state& from, const state& to)
    {
        const float turns = wrapped(to.phase - from.phase) / full_turn;
        return static_cast<exact_turn>(saturated<int>(turns * 0x1p31F)) * 2;
    }

    __host__ __device__ static void rotate(state& now, exact_turn by)
    {
        if (by != 0) {
            now.phase = wrapped(now.phase + radians_of(by));
            const float2 phasor = quick_phasor(radians_of(by));
            for (int index = 0; index < now.held; ++index) {
                now.past[index] = times(now.past[index], phasor);
            }
        }
    }

private:
    //! The outputs of the taps' real parts, and of their imaginary parts.
    struct edge_sums {
        float2 real;
        float2 imaginary;

        __host__ __device__ void add(float2 y, float2 tap)
        {
            real = add_product(real, y, tap.x);
            imaginary = add_product(imaginary, y, tap.y);
        }

        //! |real - i imaginary|² - |real + i imaginary|²
        __host__ __device__ float imbalance() const
        {
            return 4 * (real.x * imaginary.y - real.y * imaginary.x);
        }
    };
};

} // namespace gr::cuda::dsp
