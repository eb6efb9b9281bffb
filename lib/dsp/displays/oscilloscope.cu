// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/displays/oscilloscope.h"

#include "dsp/common/reduce.cuh"
#include "runtime/device_table.h"
#include "runtime/fetched_value.h"

#include <utility>

namespace gr::cuda::dsp {
namespace {

struct evenly_spaced {
    sweep_time* starts;
    sweep_time first;
    sweep_time period;

    __host__ __device__ void operator()(unsigned number) const
    {
        starts[number] = first + number * period;
    }
};

struct find_ends {
    struct partial {
        sweep_time unfinished = no_sweep;
        sweep_time newest = no_sweep;
    };
    sweep_list sweeps;
    sweep_time period;
    unsigned points;
    sweep_time end; //!< of the call
    oscilloscope::sweep_ends* ends;

    __host__ __device__ int locate(unsigned) const { return 0; }
    __host__ __device__ partial term(int, unsigned number) const
    {
        const sweep_time start = sweeps[number];
        return { start + period > end - one_sample ? start : no_sweep,
                 start + points * one_sample <= end ? start : no_sweep };
    }
    __host__ __device__ partial merge(partial a, partial b) const
    {
        return { larger(a.unfinished, b.unfinished), larger(a.newest, b.newest) };
    }
    __host__ __device__ void store(unsigned, partial found) const
    {
        *ends = { found.unfinished == no_sweep ? no_sweep : found.unfinished - end,
                  found.newest };
    }
};

struct keep_newest_sweep {
    trace_samples samples;
    const oscilloscope::sweep_ends* ends;
    float* lines;
    divider points;

    __host__ __device__ void operator()(unsigned index) const
    {
        if (const sweep_time start = ends->newest; start != no_sweep) {
            const auto [trace, point] = points.divide(index);
            const auto later = static_cast<int>(point);
            lines[index] = between(samples.at(trace, sample_before(start) + later),
                                   samples.at(trace, sample_after(start) + later),
                                   fraction_of(start));
        }
    }
};

// GNU Radio's history would do, but it shifts the tags after unlock(), and a CPU block's
// buffer that is in use cannot grow for it.
struct keep_last_samples {
    trace_samples samples;
    float* kept;
    divider count;

    __host__ __device__ void operator()(unsigned index) const
    {
        const auto [trace, number] = count.divide(index);
        kept[index] = samples.at(
            trace, samples.count - samples.earlier_count + static_cast<int>(number));
    }
};

struct find_extremes : extremes_reduction {
    trace_samples samples;
    divider traces;
    extremes* found;

    __host__ __device__ extremes term(int, unsigned number) const
    {
        const auto [sample, trace] = traces.divide(number);
        return extremes::of(samples.at(trace, static_cast<int>(sample)));
    }
    __host__ __device__ void store(unsigned, extremes all) const { *found = all; }
};

} // namespace

oscilloscope::oscilloscope(unsigned traces, double sweep_samples, cudaStream_t stream)
    : d_sweep_samples(sweep_samples),
      d_period(std::llround(sweep_samples * one_sample)),
      d_stream(stream),
      d_traces(
          traces, sample_before(d_period), phosphor::columns_for(sweep_samples), stream),
      d_screen(traces, sweep_samples, stream),
      d_level(stream),
      d_kept_count(sample_before(d_period) + 2),
      d_kept{ device_table(std::vector<float>(traces * d_kept_count)),
              device_array<float>(traces * d_kept_count) }
{
}

extremes oscilloscope::glance_at(const trace_samples& samples)
{
    const unsigned traces = d_traces.newest().traces;
    reduce(find_extremes{ {}, samples, divider(traces), d_glance.data() },
           1,
           traces * std::min(samples.count, 1 << 16),
           1,
           d_stream);
    return fetched_value(d_glance.data(), d_stream);
}

void oscilloscope::restart()
{
    d_restarts = true;
    d_next_start = 0;
    d_armed = d_trigger.delay;
    d_level.arm(std::max(d_trigger.delay, 1)); // a crossing takes the sample before
}

void oscilloscope::set_trigger(const scope_trigger& trigger)
{
    d_trigger = trigger;
    restart();
}

// It is armed again where its sweep ends. But the samples before a trigger are then drawn
// twice, and with a delay of nearly a sweep they would be drawn once for each sample.
int oscilloscope::hold() const
{
    const int length = sample_after(d_period);
    return std::max(length - d_trigger.delay, divide_up(length, 8));
}

sweep_list oscilloscope::run_freely(int samples)
{
    const sweep_time last = (samples - 1) * one_sample;
    const auto count = static_cast<unsigned>(
        d_next_start > last ? 0 : (last - d_next_start) / d_period + 1);
    sweep_time* starts = d_starts.at_least(count, d_stream);
    for_each_index(evenly_spaced{ starts, d_next_start, d_period }, count, d_stream);
    d_next_start += count * d_period - samples * one_sample;
    return { &d_ends.data()->unfinished, starts, count + 1 };
}

sweep_list oscilloscope::trigger_on_level(const trace_samples& samples)
{
    const level_trigger::rule when{
        d_trigger.trace,
        d_trigger.level,
        d_trigger.rises,
        d_trigger.delay,
        hold(),
        d_trigger.mode == scope_trigger::automatic ? sample_after(d_period) : 0
    };
    const unsigned slots = level_trigger::slots_for(when, samples.count);
    sweep_time* starts = d_starts.at_least(slots, d_stream);
    for_each_index(evenly_spaced{ starts, no_sweep, 0 }, slots, d_stream);
    d_level.run(when, samples, starts);
    return { &d_ends.data()->unfinished, starts, slots + 1 };
}

sweep_list oscilloscope::trigger_on_marks(int samples, const std::vector<int>& marks)
{
    std::vector<sweep_time> starts;
    for (const int mark : marks) {
        if (mark >= d_armed) {
            starts.push_back((mark - d_trigger.delay) * one_sample);
            d_armed = mark + hold();
        }
    }
    d_armed = std::max(d_armed - samples, 0);
    return { &d_ends.data()->unfinished,
             starts.empty() ? nullptr : d_marked_starts.upload(starts, d_stream),
             static_cast<unsigned>(starts.size() + 1) };
}

void oscilloscope::add(trace_samples samples, const std::vector<int>& marks)
{
    samples.earlier = d_kept[0].data();
    samples.earlier_count = d_kept_count;
    if (std::exchange(d_restarts, false)) {
        for_each_index(
            evenly_spaced{ &d_ends.data()->unfinished, no_sweep, 0 }, 1, d_stream);
    }
    const sweep_list sweeps =
        d_trigger.mode == scope_trigger::free_running ? run_freely(samples.count)
        : d_trigger.mode == scope_trigger::marks ? trigger_on_marks(samples.count, marks)
                                                 : trigger_on_level(samples);
    const trace_curves& curves = d_traces.newest();
    d_screen.draw(samples, sweeps, curves);
    reduce(find_ends{ sweeps,
                      d_period,
                      curves.line_points,
                      samples.count * one_sample,
                      d_ends.data() },
           1,
           sweeps.count,
           1,
           d_stream);
    for_each_index(keep_newest_sweep{ samples,
                                      d_ends.data(),
                                      curves.of(trace_kind::line, 0),
                                      divider(curves.line_points) },
                   curves.traces * curves.line_points,
                   d_stream);
    for_each_index(keep_last_samples{ samples, d_kept[1].data(), divider(d_kept_count) },
                   curves.traces * d_kept_count,
                   d_stream);
    std::swap(d_kept[0], d_kept[1]);
}

} // namespace gr::cuda::dsp
