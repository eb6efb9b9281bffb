// SPDX-License-Identifier: GPL-3.0-or-later
#include "harness.h"
#include "row.h"

#include "dsp/pointwise/arithmetic.h"
#include "runtime/allocation.h"
#include "runtime/check.h"
#include "runtime/gpu_probe.h"
#include "runtime/stream.h"

#include <gnuradio/blocks/multiply_const.h>
#include <gnuradio/blocks/null_sink.h>
#include <gnuradio/blocks/null_source.h>
#include <gnuradio/blocks/throttle.h>
#include <gnuradio/cuda/multiply_const.h>

#include <atomic>
#include <ctime>
#include <thread>

namespace gr::cuda::bench {
namespace {

constexpr int burst = 1024;
using pause = std::chrono::milliseconds;

double percentile(std::vector<double> values, double share)
{
    std::sort(values.begin(), values.end());
    return values.at(static_cast<size_t>(share * static_cast<double>(values.size() - 1)));
}

// Microseconds from before a burst is written until the sink has all of it. The next
// burst follows after \p between.
std::vector<double> burst_delays(size_t bursts, pause between)
{
    std::vector<clock::time_point> sent(bursts);
    std::vector<double> delays;
    delays.reserve(bursts);
    size_t next = 0;
    std::atomic<size_t> arrived{ 0 };
    const auto source = cpu_source([&](gr_complex* out, int) -> int {
        if (next == bursts) {
            return gr::block::WORK_DONE;
        }
        std::this_thread::sleep_for(between);
        for (const auto start = clock::now(); arrived < next; std::this_thread::yield()) {
            if (seconds_since(start) > 1) {
                return 0; // let the scheduler see whether the graph has failed
            }
        }
        sent[next++] = clock::now();
        std::fill_n(out, burst, gr_complex(1, 0));
        return burst;
    });
    cast_to_block_sptr(source)->set_output_multiple(burst);
    size_t received = 0;
    const auto sink = cpu_sink([&](auto, int count) {
        for (received += count; delays.size() < received / burst;) {
            delays.push_back(1e6 * seconds_since(sent[delays.size()]));
        }
        arrived = delays.size();
        return count;
    });
    run_in_line({ source, multiply_const_cc::make(2), sink });
    return delays;
}

std::vector<double> bare_burst_delays(size_t bursts, pause between)
{
    const pinned_array<float2> host(burst);
    const device_array<float2> in(burst);
    const device_array<float2> out(burst);
    stream queue;
    std::vector<double> delays;
    while (delays.size() < bursts) {
        std::this_thread::sleep_for(between);
        const auto start = clock::now();
        std::fill_n(host.data(), burst, float2{ 1, 0 });
        active_backend().copy(in.data(),
                              host.data(),
                              burst * sizeof(float2),
                              cudaMemcpyHostToDevice,
                              queue.get());
        dsp::transform(dsp::multiply_by_complex{ { 2, 0 } },
                       in.data(),
                       out.data(),
                       burst,
                       queue.get());
        active_backend().copy(host.data(),
                              out.data(),
                              burst * sizeof(float2),
                              cudaMemcpyDeviceToHost,
                              queue.get());
        queue.synchronize();
        delays.push_back(1e6 * seconds_since(start));
    }
    return delays;
}

template <class Gain>
double cores_for_ten_gains(double seconds)
{
    blocks_in_line line{ blocks::null_source::make(sizeof(gr_complex)),
                         blocks::throttle::make(sizeof(gr_complex), 2e6) };
    for (int index = 0; index < 10; ++index) {
        line.push_back(Gain::make(1));
    }
    line.push_back(blocks::null_sink::make(sizeof(gr_complex)));
    double cores = 0;
    while_running(
        line, seconds / 4, [&] { cores = growth_of(processor_seconds, seconds); });
    return cores;
}

// The longest that a sink which plays 48 kS/s goes on playing a gain that was changed.
template <class Gain>
double gain_delay_ms(double seconds)
{
    constexpr int period = 480;
    constexpr double samples_per_ms = 48;
    const auto gain = Gain::make(1);
    const auto start = clock::now();
    auto due = start;
    int old_samples = 0;
    int longest = 0;
    bool arrived = true;
    const auto sink = cpu_sink([&](const gr_complex* in, int count) -> int {
        count = std::min(count, period);
        due += std::chrono::microseconds(static_cast<int>(1000 * count / samples_per_ms));
        std::this_thread::sleep_until(due);
        if (arrived) {
            if (longest > 0 && seconds_since(start) > seconds) {
                return gr::block::WORK_DONE;
            }
            gain->set_k(gain->k() + 1.0F);
            old_samples = 0;
        }
        const auto* first_new = std::find(in, in + count, gain->k());
        old_samples += static_cast<int>(first_new - in);
        longest = std::max(longest, old_samples);
        arrived = first_new != in + count;
        return count;
    });
    const auto ones = cpu_source([](gr_complex* out, int count) {
        std::fill_n(out, count, gr_complex(1, 0));
        return count;
    });
    run_in_line({ ones, gain, sink });
    return longest / samples_per_ms;
}

double free_device_gigabytes() { return static_cast<double>(free_device_bytes()) / 1e9; }

std::string label_of(bool busy_wait) { return busy_wait ? ", spinning" : ", sleeping"; }

//! The milliseconds to the first sample, and the gigabytes on the device.
std::pair<double, double> startup_of_gains(double seconds)
{
    const bool on_gpu = active_backend().is_gpu();
    const double free_before = on_gpu ? free_device_gigabytes() : 0;
    const auto start = clock::now();
    blocks_in_line line{ blocks::null_source::make(sizeof(gr_complex)) };
    for (int index = 0; index < 20; ++index) {
        line.push_back(multiply_const_cc::make(1));
    }
    double first_sample = 0;
    double least_free = 0;
    line.push_back(cpu_sink([&](auto, int count) -> int {
        first_sample = first_sample > 0 ? first_sample : seconds_since(start);
        if (seconds_since(start) < first_sample + seconds / 2) {
            return count; // the rings grow meanwhile
        }
        least_free = on_gpu ? free_device_gigabytes() : 0;
        return gr::block::WORK_DONE;
    }));
    run_in_line(line);
    return { 1e3 * first_sample, free_before - least_free };
}

} // namespace

rows latency_rows(double seconds)
{
    const auto bursts = static_cast<size_t>(1000 * seconds) + 1;
    rows found;
    for (const auto& [spacing, between] :
         { std::pair{ "in turn", pause(0) }, { "1 ms apart", pause(1) } }) {
        for (const bool busy_wait : { true, false }) {
            const flag_setting setting("GPU_BUSY_WAIT", busy_wait);
            const auto ours = burst_delays(bursts, between);
            const auto bare = bare_burst_delays(bursts, between);
            for (const auto& [name, share] :
                 { std::pair{ ", median", 0.5 }, { ", 99%", 0.99 } }) {
                found.push_back({ "Bursts " + (spacing + label_of(busy_wait)) + name,
                                  percentile(ours, share),
                                  "us",
                                  percentile(bare, share),
                                  "bare, one thread" });
            }
        }
    }
    return found;
}

rows idle_load_rows(double seconds)
{
    const double stock = cores_for_ten_gains<blocks::multiply_const_cc>(seconds);
    rows found;
    for (const bool busy_wait : { true, false }) {
        const flag_setting setting("GPU_BUSY_WAIT", busy_wait);
        found.push_back({ "Ten gains at 2 MS/s" + label_of(busy_wait),
                          cores_for_ten_gains<multiply_const_cc>(seconds),
                          "cores",
                          stock,
                          "stock blocks" });
    }
    return found;
}

rows gain_delay_rows(double seconds)
{
    return { { "Gain change at 48 kS/s",
               gain_delay_ms<multiply_const_cc>(seconds),
               "ms",
               gain_delay_ms<blocks::multiply_const_cc>(seconds),
               "stock blocks" } };
}

rows startup_rows(double seconds)
{
    const auto [time, memory] = startup_of_gains(seconds);
    const flag_setting apart("FUSE", false);
    const auto [unfused_time, unfused_memory] = startup_of_gains(seconds);
    rows found{
        { "20 GPU blocks, to the first sample", time, "ms", unfused_time, "unfused" }
    };
    if (active_backend().is_gpu()) {
        found.push_back(
            { "20 GPU blocks, device memory", memory, "GB", unfused_memory, "unfused" });
    }
    return found;
}

} // namespace gr::cuda::bench
