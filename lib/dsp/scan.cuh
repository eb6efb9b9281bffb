// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/indexing.h"
#include "dsp/launch.cuh"
#include "dsp/numbers.h"

#include <algorithm>

/*
 * Runs s[n] = pole * s[n - 1] + drive[n] on each of many channels. The steps are cut into
 * runs that work in parallel, and each run is a parallel scan. A recurrence has
 *   state                              double or double2
 *   prior(run, channel, lane, lanes)   one of `lanes` shares of s before the run
 *   drive(step, channel)
 *   result(s[n], s[n - 1])             a state, which goes to
 *   store(step, channel, result)
 *   finish(run, channel, s)            with s at the run's last step
 */
namespace gr::cuda::dsp {

constexpr unsigned steps_per_thread = 8;

struct scan_shape {
    unsigned steps;
    unsigned channels;
    unsigned side_bits; //!< a thread block takes 2^side_bits channels
    unsigned run_steps;

    //! A run is at least \p least_run steps long, and there are at most \p most_runs.
    scan_shape(unsigned steps, unsigned channels, unsigned least_run, unsigned most_runs)
        : steps(steps),
          channels(channels),
          side_bits(bits_for(std::min(channels, warp_threads)))
    {
        const unsigned tile = (block_threads >> side_bits) * steps_per_thread;
        run_steps =
            divide_up(std::max(least_run, divide_up(steps, most_runs)), tile) * tile;
    }

    __host__ __device__ unsigned runs() const { return divide_up(steps, run_steps); }
    __host__ __device__ unsigned end_of(unsigned run) const
    {
        return run + 1 < runs() ? (run + 1) * run_steps : steps;
    }
};

template <class Op>
__global__ void __launch_bounds__(block_threads)
    scan_kernel(const __grid_constant__ Op op, scan_shape shape, double pole)
{
    using state = typename Op::state;
    __shared__ state tile[block_threads * (steps_per_thread + 1)];
    __shared__ state totals[2][block_threads];
    const unsigned sides = 1U << shape.side_bits;
    const unsigned lanes = block_threads >> shape.side_bits;
    const unsigned side = threadIdx.x & (sides - 1);
    const unsigned lane = threadIdx.x >> shape.side_bits;
    const unsigned run = blockIdx.x % shape.runs();
    const unsigned channel = blockIdx.x / shape.runs() * sides + side;
    const unsigned end = channel < shape.channels ? shape.end_of(run) : 0;
    const auto cell = [&](unsigned step) -> state& {
        return tile[(step + step / steps_per_thread) * sides + side];
    };

    // Returns, for each lane, the sum of the lanes up to it, decayed by \p factor a lane.
    const auto scan_lanes = [&](state value, double factor) {
        unsigned page = 0;
        for (unsigned gap = sides; gap < block_threads; gap *= 2, page ^= 1) {
            totals[page][threadIdx.x] = value;
            __syncthreads();
            if (threadIdx.x >= gap) {
                value = add_product(value, totals[page][threadIdx.x - gap], factor);
            }
            factor *= factor;
        }
        totals[page][threadIdx.x] = value;
        __syncthreads();
        return totals[page];
    };
    const unsigned last_lane = block_threads - sides + side;
    state carry =
        scan_lanes(end > 0 ? op.prior(run, channel, lane, lanes) : state{}, 1)[last_lane];
    double lane_decay = pole;
    for (unsigned steps = 1; steps < steps_per_thread; steps *= 2) {
        lane_decay *= lane_decay;
    }

    for (unsigned first = run * shape.run_steps; first < shape.end_of(run);
         first += lanes * steps_per_thread) {
#pragma unroll
        for (unsigned index = 0; index < steps_per_thread; ++index) {
            const unsigned step = index * lanes + lane;
            cell(step) = first + step < end ? op.drive(first + step, channel) : state{};
        }
        __syncthreads();

        const unsigned own = lane * steps_per_thread;
        state drives[steps_per_thread];
        state now = lane == 0 ? carry : state{};
#pragma unroll
        for (unsigned index = 0; index < steps_per_thread; ++index) {
            drives[index] = cell(own + index);
            now = add_product(drives[index], now, pole);
        }
        const state* ends = scan_lanes(now, lane_decay);
        now = lane == 0 ? carry : ends[threadIdx.x - sides];
        carry = ends[last_lane];
#pragma unroll
        for (unsigned index = 0; index < steps_per_thread; ++index) {
            const state before = now;
            now = add_product(drives[index], before, pole);
            cell(own + index) = op.result(now, before);
            if (first + own + index + 1 == end) {
                op.finish(run, channel, now);
            }
        }
        __syncthreads();

#pragma unroll
        for (unsigned index = 0; index < steps_per_thread; ++index) {
            if (const unsigned step = index * lanes + lane; first + step < end) {
                op.store(first + step, channel, cell(step));
            }
        }
    }
}

template <class Op>
void scan(const Op& op, const scan_shape& shape, double pole, cudaStream_t stream)
{
    const auto launch_kernel = [&] {
        const unsigned groups = divide_up(shape.channels, 1U << shape.side_bits);
        scan_kernel<<<shape.runs() * groups, block_threads, 0, stream>>>(op, shape, pole);
    };
    launch(stream, launch_kernel, [=] {
        for (unsigned job = 0; job < shape.runs() * shape.channels; ++job) {
            const unsigned run = job / shape.channels;
            const unsigned channel = job % shape.channels;
            auto now = op.prior(run, channel, 0, 1);
            for (unsigned step = run * shape.run_steps; step < shape.end_of(run);
                 ++step) {
                const auto before = now;
                now = add_product(op.drive(step, channel), before, pole);
                op.store(step, channel, op.result(now, before));
            }
            op.finish(run, channel, now);
        }
    });
}

} // namespace gr::cuda::dsp
