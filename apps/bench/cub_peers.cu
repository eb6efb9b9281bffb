// SPDX-License-Identifier: GPL-3.0-or-later
// Our scans and reductions, each beside CUB's with the same arithmetic.
#include "row.h"

#include "dsp/common/compensated.h"
#include "dsp/filters/iir.h"
#include "dsp/sources/noise.h"
#include "dsp/statistics/moving_sum.h"
#include "dsp/statistics/reductions.h"
#include "runtime/allocation.h"
#include "runtime/check.h"
#include "runtime/stream.h"

#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>

namespace gr::cuda::bench {
namespace {

using dsp::compensated;

constexpr int values = 1 << 24; // as in a large call
constexpr int window = 100;

//! s -> decay * s + added: what a stretch of input does to a one-pole filter's state.
struct stretch {
    compensated decay;
    compensated added;
};

struct stretch_of_sample {
    compensated pole;
    compensated gain;
    __host__ __device__ stretch operator()(float x) const
    {
        return { pole, dsp::product_term(gain, x) };
    }
};

struct widen {
    __host__ __device__ compensated operator()(float x) const { return { x, 0 }; }
};

struct window_change {
    const float* in;
    __host__ __device__ compensated operator()(int n) const
    {
        return dsp::minus(widen{}(in[n]), widen{}(n < window ? 0 : in[n - window]));
    }
};

struct combine {
    __host__ __device__ compensated operator()(compensated a, compensated b) const
    {
        return dsp::plus(a, b);
    }
    __host__ __device__ stretch operator()(stretch a, stretch b) const
    {
        return { dsp::times(a.decay, b.decay),
                 dsp::add_product(b.added, a.added, b.decay) };
    }
};

struct narrow {
    __host__ __device__ float operator()(compensated sum) const { return sum.high; }
    __host__ __device__ float operator()(stretch all) const { return all.added.high; }
};

struct group_start {
    int length;
    __host__ __device__ int operator()(int group) const { return group * length; }
};

auto group_starts(int length)
{
    return thrust::make_transform_iterator(thrust::make_counting_iterator(0),
                                           group_start{ length });
}

class contest
{
public:
    explicit contest(double seconds) : d_seconds(seconds)
    {
        dsp::generate({ dsp::distribution::uniform, 1, 1 }, 0, in, values, queue);
    }

    //! \p cub takes scratch memory and its size, as CUB's functions do.
    template <class Ours, class Cub>
    row between(const std::string& name, const Ours& ours, const Cub& cub)
    {
        size_t bytes = 0;
        check(cub(nullptr, bytes), "CUB");
        const device_array<char> scratch(bytes);
        const auto theirs = [&] { check(cub(scratch.data(), bytes), "CUB"); };
        return { name, rate_of(ours), "G/s", rate_of(theirs), "CUB" };
    }

private:
    double rate_of(const std::function<void()>& step)
    {
        const auto drain = [&] { d_stream.synchronize(); };
        return values * bare_rate(step, drain, d_seconds) / giga;
    }

    const double d_seconds;
    const device_array<float> d_in{ values };
    const device_array<float> d_out{ values };
    stream d_stream;

public:
    float* const in = d_in.data();
    float* const out = d_out.data();
    cudaStream_t queue = d_stream.get();
};

template <class Terms>
auto cub_scan(const contest& on, Terms terms)
{
    return [&on, terms](void* scratch, size_t& bytes) {
        const auto out = thrust::make_transform_output_iterator(on.out, narrow{});
        return cub::DeviceScan::InclusiveScan(
            scratch, bytes, terms, out, combine{}, values, on.queue);
    };
}

row one_pole_row(contest& on)
{
    const auto filter = dsp::parallel_iir::make(dsp::smoothing(0.01), 1);
    const stretch_of_sample step{ dsp::compensated_of(0.99), dsp::compensated_of(0.01) };
    return on.between(
        "one-pole filter",
        [&] { filter->run(on.in, on.out, values, on.queue); },
        cub_scan(on, thrust::make_transform_iterator(on.in, step)));
}

row moving_sum_row(contest& on)
{
    const dsp::moving_sum<float> sum{ window, 1, 1 };
    return on.between(
        "moving sum of 100",
        [&] {
            sum.run({ on.in, values, 1 - window }, on.out, values, nullptr, on.queue);
        },
        cub_scan(on,
                 thrust::make_transform_iterator(thrust::make_counting_iterator(0),
                                                 window_change{ on.in })));
}

row group_sum_row(contest& on, int length)
{
    const auto starts = group_starts(length);
    return on.between(
        "sums of " + std::to_string(length),
        [&] { dsp::sum_groups(on.in, on.out, values / length, length, 1, on.queue); },
        [&](void* scratch, size_t& bytes) {
            return cub::DeviceSegmentedReduce::Reduce(
                scratch,
                bytes,
                thrust::make_transform_iterator(on.in, widen{}),
                reinterpret_cast<compensated*>(on.out),
                values / length,
                starts,
                starts + 1,
                combine{},
                compensated{},
                on.queue);
        });
}

row peak_row(contest& on, int length)
{
    const auto starts = group_starts(length);
    const void* input = on.in;
    return on.between(
        "peaks of " + std::to_string(length),
        [&] {
            dsp::find_peaks<float>(
                { &input, 1 }, { on.out, {}, {} }, values / length, length, on.queue);
        },
        [&](void* scratch, size_t& bytes) {
            return cub::DeviceSegmentedReduce::ArgMax(
                scratch,
                bytes,
                on.in,
                reinterpret_cast<cub::KeyValuePair<int, float>*>(on.out),
                values / length,
                starts,
                starts + 1,
                on.queue);
        });
}

} // namespace

rows cub_rows(double seconds)
{
    if (!active_backend().is_gpu()) {
        return {};
    }
    contest on(seconds);
    rows figures{ one_pole_row(on), moving_sum_row(on) };
    for (const int length : { 16, 1024, 65536 }) {
        figures.push_back(group_sum_row(on, length));
        figures.push_back(peak_row(on, length));
    }
    return figures;
}

} // namespace gr::cuda::bench
