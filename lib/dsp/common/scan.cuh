// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/compensated.h"
#include "dsp/common/indexing.h"
#include "dsp/common/launch.cuh"

#include <algorithm>

/*
 * Runs s[n] = pole * s[n - 1] + drive[n] on each of many channels. The steps are cut into
 * runs that work in parallel, and each run is a parallel scan. A recurrence has
 *   state                              a wide<T>
 *   follow(s, bits, added)             added + s * pole^(2^bits)
 *   prior(run, channel, lane, lanes)   one of `lanes` shares of s before the run
 *   drive(step, channel)
 *   result(s[n], s[n - 1])             a state, which goes to
 *   store(step, channel, result)
 *   finish(run, channel, s)            with s at the run's last step
 *
 * This is not cub::DeviceScan because it is faster: it knows the pole's powers
 * beforehand, where CUB must carry and multiply them. `gr_cuda_bench --only cub` measures
 * both.
 */
namespace gr::cuda::dsp {

constexpr unsigned thread_step_bits = 3;
constexpr unsigned steps_per_thread = 1U << thread_step_bits;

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
    scan_kernel(const __grid_constant__ Op op, scan_shape shape)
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

    // Returns, for each lane, join(earlier, log2 of the lanes between, later) of the
    // lanes up to it.
    const auto scan_lanes = [&](state value, const auto& join) {
        unsigned page = 0;
        for (unsigned bits = 0; sides << bits < block_threads; ++bits, page ^= 1) {
            totals[page][threadIdx.x] = value;
            __syncthreads();
            if (const unsigned gap = sides << bits; threadIdx.x >= gap) {
                value = join(totals[page][threadIdx.x - gap], bits, value);
            }
        }
        totals[page][threadIdx.x] = value;
        __syncthreads();
        return totals[page];
    };
    const unsigned last_lane = block_threads - sides + side;
    state carry =
        scan_lanes(end > 0 ? op.prior(run, channel, lane, lanes) : state{},
                   [](state a, unsigned, state b) { return plus(a, b); })[last_lane];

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
            now = op.follow(now, 0, drives[index]);
        }
        const state* ends =
            scan_lanes(now, [&](state earlier, unsigned bits, state later) {
                return op.follow(earlier, thread_step_bits + bits, later);
            });
        now = lane == 0 ? carry : ends[threadIdx.x - sides];
        carry = ends[last_lane];
        // Apart from the loop below, which then vanishes if the results are not wanted.
        if (const unsigned last = end - 1 - first - own; last < steps_per_thread) {
            state at_end = now;
            for (unsigned index = 0; index <= last; ++index) {
                at_end = op.follow(at_end, 0, cell(own + index));
            }
            op.finish(run, channel, at_end);
        }
#pragma unroll
        for (unsigned index = 0; index < steps_per_thread; ++index) {
            const state before = now;
            now = op.follow(before, 0, drives[index]);
            cell(own + index) = op.result(now, before);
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
void scan(const Op& op, const scan_shape& shape, cudaStream_t stream)
{
    const auto launch_kernel = [&] {
        const unsigned groups = divide_up(shape.channels, 1U << shape.side_bits);
        scan_kernel<<<shape.runs() * groups, block_threads, 0, stream>>>(op, shape);
    };
    launch(stream, launch_kernel, [=] {
        for (unsigned job = 0; job < shape.runs() * shape.channels; ++job) {
            const unsigned run = job / shape.channels;
            const unsigned channel = job % shape.channels;
            auto now = op.prior(run, channel, 0, 1);
            for (unsigned step = run * shape.run_steps; step < shape.end_of(run);
                 ++step) {
                const auto before = now;
                now = op.follow(before, 0, op.drive(step, channel));
                op.store(step, channel, op.result(now, before));
            }
            op.finish(run, channel, now);
        }
    });
}

} // namespace gr::cuda::dsp
