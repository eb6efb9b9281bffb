// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/carried_scan.h"
#include "dsp/common/scan.cuh"

/*
 * A recurrence s[n] = pole * s[n - 1] + drive[n] for carried_scan has
 *   state                      with plus(), and whose {} is 0
 *   decay(steps)               on the host: an object whose follow(s, bits, added) is
 *                              added + s * pole^(steps * 2^bits), up to most_run_bits
 *   drive(index)               a state. The index is step * channels + channel.
 *   result(s[n], s[n - 1])     a state, which goes to
 *   store(index, result)
 */
namespace gr::cuda::dsp {

constexpr unsigned most_run_bits = 10;
static_assert(block_threads * steps_per_thread <= 2U << most_run_bits);

//! The first pass: where each run would end if it began at rest.
template <class Recurrence>
struct from_rest {
    using state = typename Recurrence::state;
    using decay = decltype(std::declval<Recurrence>().decay(1));
    Recurrence recurrence;
    decay step_decay;
    scan_shape shape;
    state* run_ends;

    __host__ __device__ state follow(state now, unsigned bits, state added) const
    {
        return step_decay.follow(now, bits, added);
    }
    __host__ __device__ state prior(unsigned, unsigned, unsigned, unsigned) const
    {
        return {};
    }
    __host__ __device__ state drive(unsigned step, unsigned channel) const
    {
        return recurrence.drive(step * shape.channels + channel);
    }
    __host__ __device__ state result(state, state) const { return {}; }
    __host__ __device__ void store(unsigned, unsigned, state) const {}
    __host__ __device__ void finish(unsigned run, unsigned channel, state end) const
    {
        run_ends[run * shape.channels + channel] = end;
    }
};

//! The second pass: each run begins with what the earlier runs and calls have left.
template <class Recurrence>
struct from_earlier_runs : from_rest<Recurrence> {
    using state = typename Recurrence::state;
    typename from_rest<Recurrence>::decay run_decay;
    typename channel_state<state>::step carried;

    // A lane takes the ends of the runs that are lane, lane + lanes... runs old.
    __host__ __device__ state prior(unsigned run,
                                    unsigned channel,
                                    unsigned lane,
                                    unsigned lanes) const
    {
        const unsigned lane_bits = bits_for(lanes);
        state total{};
        for (unsigned next = (run - lane) % lanes; next + lane <= run; next += lanes) {
            const state end =
                next == 0 ? carried.before[channel]
                          : this->run_ends[(next - 1) * this->shape.channels + channel];
            total = run_decay.follow(total, lane_bits, end);
        }
        for (unsigned bit = 0; bit < lane_bits; ++bit) {
            if ((lane >> bit & 1) != 0) {
                total = run_decay.follow(total, bit, {});
            }
        }
        return total;
    }
    __host__ __device__ state result(state now, state before) const
    {
        return this->recurrence.result(now, before);
    }
    __host__ __device__ void store(unsigned step, unsigned channel, state value) const
    {
        this->recurrence.store(step * this->shape.channels + channel, value);
    }
    __host__ __device__ void finish(unsigned run, unsigned channel, state end) const
    {
        if (run + 1 == this->shape.runs()) {
            carried.after[channel] = end;
        }
    }
};

template <class State>
carried_scan<State>::carried_scan(unsigned channels)
    : d_channels(channels),
      d_most_runs(divide_up(1U << most_run_bits, divide_up(channels, warp_threads))),
      d_run_ends(size_t{ d_most_runs } * channels),
      d_state(channels)
{
}

template <class State>
template <class Recurrence>
void carried_scan<State>::run(const Recurrence& recurrence,
                              unsigned steps,
                              cudaStream_t stream)
{
    if (steps == 0) { // no kernel would write the next state
        return;
    }
    const scan_shape shape(steps, d_channels, 1, d_most_runs);
    const from_rest<Recurrence> first_pass{
        recurrence, recurrence.decay(1), shape, d_run_ends.data()
    };
    if (shape.runs() > 1) {
        scan(first_pass, shape, stream);
    }
    scan(from_earlier_runs<Recurrence>{ first_pass,
                                        recurrence.decay(shape.run_steps),
                                        d_state.advance() },
         shape,
         stream);
}

} // namespace gr::cuda::dsp
