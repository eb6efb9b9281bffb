// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/one_pole.h"

#include "dsp/scan.cuh"
#include "runtime/device_table.h"

namespace gr::cuda::dsp {
namespace {

constexpr unsigned thread_blocks_wanted = 1024;

// First pass: where each run would end if it began at rest.
struct from_rest {
    using state = double;
    one_pole_taps taps;
    scan_shape shape;
    const float* in;
    double* run_ends;

    __host__ __device__ state prior(unsigned, unsigned, unsigned, unsigned) const
    {
        return 0;
    }
    __host__ __device__ state drive(unsigned step, unsigned channel) const
    {
        return taps.gain * in[step * shape.channels + channel];
    }
    __host__ __device__ state result(state now, state before) const
    {
        return now + taps.zero_gain * before;
    }
    __host__ __device__ void store(unsigned, unsigned, state) const {}
    __host__ __device__ void finish(unsigned run, unsigned channel, state end) const
    {
        run_ends[run * shape.channels + channel] = end;
    }
};

struct from_earlier_runs : from_rest {
    double run_decay;
    const double* state_before;
    double* state_after;
    float* out;

    __host__ __device__ state prior(unsigned run,
                                    unsigned channel,
                                    unsigned lane,
                                    unsigned lanes) const
    {
        double weight = pow(run_decay, static_cast<double>(lane));
        const double weight_step = pow(run_decay, static_cast<double>(lanes));
        double total = 0;
        for (unsigned age = lane; age <= run; age += lanes, weight *= weight_step) {
            total += weight *
                     (age == run ? state_before[channel]
                                 : run_ends[(run - 1 - age) * shape.channels + channel]);
        }
        return total;
    }
    __host__ __device__ void store(unsigned step, unsigned channel, state y) const
    {
        out[step * shape.channels + channel] = static_cast<float>(y);
    }
    __host__ __device__ void finish(unsigned run, unsigned channel, state end) const
    {
        if (run + 1 == shape.runs()) {
            state_after[channel] = end;
        }
    }
};

} // namespace

one_pole::one_pole(unsigned channels)
    : d_channels(channels),
      d_most_runs(divide_up(thread_blocks_wanted, divide_up(channels, warp_threads))),
      d_run_ends(size_t{ d_most_runs } * channels),
      d_state(device_table(std::vector<double>(channels))),
      d_next_state(channels)
{
}

void one_pole::run(const one_pole_taps& taps,
                   const float* in,
                   float* out,
                   unsigned items,
                   cudaStream_t stream)
{
    const scan_shape shape(items, d_channels, 1, d_most_runs);
    const from_rest first_pass{ taps, shape, in, d_run_ends.data() };
    if (shape.runs() > 1) {
        scan(first_pass, shape, taps.pole, stream);
    }
    scan(from_earlier_runs{ first_pass,
                            std::pow(taps.pole, shape.run_steps),
                            d_state.data(),
                            d_next_state.data(),
                            out },
         shape,
         taps.pole,
         stream);
    std::swap(d_state, d_next_state);
}

} // namespace gr::cuda::dsp
