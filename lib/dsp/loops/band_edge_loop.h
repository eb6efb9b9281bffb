// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"
#include "dsp/common/unroll.h"
#include "dsp/loops/carrier_loops.h"
#include "dsp/loops/team.h"

namespace gr::cuda::dsp {

constexpr int most_band_edge_taps = 512;

//! The outputs of the taps' real parts, and of their imaginary parts.
struct alignas(16) edge_sums {
    float2 real;
    float2 imaginary;

    __host__ __device__ void add(float2 y, float2 tap)
    {
        real = add_product(real, y, tap.x);
        imaginary = add_product(imaginary, y, tap.y);
    }

    //! |real - i imaginary|² - |real + i imaginary|², and finite even if these overflow
    __host__ __device__ float imbalance() const
    {
        return clamped(4 * (real.x * imaginary.y - real.y * imaginary.x), -1e6F, 1e6F);
    }
};

/*!
 * Turns a signal until its band's two edges have equal power. Their filters are each
 * other's conjugates, so two real filters give both. It has no hold on the phase.
 *
 * Each output is added to the sums of the steps that it will reach, and each member of
 * the \p Team keeps the sums of its own turns. So a step need not wait for a whole
 * filter.
 */
template <int Team>
struct band_edge_loop : carrier_loop {
    using walk = team_walk;
    using output = float2;
    static constexpr unsigned team = Team;
    static constexpr unsigned tile_threads = Team;
    static constexpr unsigned most_chunks = 1024;

    struct state : carrier_state {
        int turn;
        //! For the member's turn in this round, and in those after it. The rest are
        //! zeros.
        edge_sums sums[most_band_edge_taps / Team + 1];
    };

    //! The rounds whose sums are in registers, and are added to while a step waits.
    static constexpr int near_rounds = 3;

    //! The rounds that an output reaches, with its own.
    static int rounds_for(int tap_count)
    {
        return larger(divide_up(tap_count - 1, Team) + 1, near_rounds);
    }

    //! The lower edge's, from the newest output's on. Zeros fill them up to `rounds`
    //! teams, and a team of zeros lies before them.
    const float2* taps;
    int rounds;

    __host__ __device__ loop_output<float2>
    steps(state& now, float2 own_x, int turns) const
    {
        const int member = team_member<Team>();
        const int until = now.turn + turns;
        const bool has_turn = member >= now.turn && member < until;
        const float2 heard = has_turn && power_of(own_x) < INFINITY ? own_x : float2{};
        edge_sums sums[near_rounds] = { now.sums[0], now.sums[1], now.sums[2] };
        carrier_state turning = now;
        float phase =
            turning.phase; // not wrapped, so that the next step can begin sooner
        float own_phase = 0;
        carrier_state own_end{};
        const float2* tap = taps + (member - now.turn);
        GR_CUDA_UNROLL_BY_4
        for (int turn = now.turn; turn < until; ++turn, --tap) {
            const float2 y = times(from_member<Team>(turn, heard), quick_phasor(phase));
            sums[0].add(y, tap[0]);
            const float error = from_member<Team>(turn, sums[0].imbalance());
            sums[1].add(y, tap[Team]);
            sums[2].add(y, tap[2 * Team]);
            own_phase = turn == member ? phase : own_phase;
            phase =
                turning.phase + turning.frequency + (gains.alpha + gains.beta) * error;
            turning = { wrapped(phase), limited(turning.frequency + gains.beta * error) };
            own_end = turn == member ? turning : own_end;
        }
        static_cast<carrier_state&>(now) = turning;
        now.turn = until % Team;
        const float2 phasor = quick_phasor(own_phase);
        keep_sums(now, sums, times(heard, phasor));
        return { times(own_x, phasor),
                 { own_end.frequency, own_end.phase, sums[0].imbalance() } };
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

    __host__ __device__ void rotate(state& now, exact_turn by) const
    {
        if (by != 0) {
            now.phase = wrapped(now.phase + radians_of(by));
            const float2 phasor = quick_phasor(radians_of(by));
            for (int round = 0; round < rounds; ++round) {
                edge_sums& sums = now.sums[round];
                sums = { times(sums.real, phasor), times(sums.imaginary, phasor) };
            }
        }
    }

private:
    //! Adds each member's \p own_y to the far rounds. If this round is over, the next
    //! takes its place.
    __host__ __device__ void
    keep_sums(state& now, const edge_sums (&near)[near_rounds], float2 own_y) const
    {
        const int shift = now.turn == 0 ? 1 : 0;
        now.sums[0] = near[0];
        now.sums[1 - shift] = near[1];
        now.sums[2 - shift] = near[2];
        GR_CUDA_NO_UNROLL
        for (int round = near_rounds; round < rounds; ++round) {
            const float2* own_taps = taps + round * Team + team_member<Team>();
            edge_sums sums = now.sums[round];
            GR_CUDA_UNROLL
            for (int turn = 0; turn < Team; ++turn) {
                sums.add(from_member<Team>(turn, own_y), own_taps[-turn]);
            }
            now.sums[round - shift] = sums;
        }
        if (shift != 0) {
            now.sums[rounds - 1] = {};
        }
    }
};

} // namespace gr::cuda::dsp
