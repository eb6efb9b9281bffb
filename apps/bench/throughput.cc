// SPDX-License-Identifier: GPL-3.0-or-later
#include "harness.h"
#include "row.h"

#include "buffer/gpu_timer.h"
#include "dsp/pointwise/arithmetic.h"
#include "dsp/sources/noise.h"
#include "memory/ring.h"
#include "runtime/allocation.h"
#include "runtime/scope_exit.h"
#include "runtime/stream.h"

#include <gnuradio/blocks/null_sink.h>
#include <gnuradio/blocks/null_source.h>
#include <gnuradio/cuda/multiply_const.h>

#include <cstring>

namespace gr::cuda::bench {
namespace {

constexpr double sample_bytes = sizeof(gr_complex);
const gr_complex unit_gain(0.6F, 0.8F);

// A bare cudaMemcpyAsync loop in one direction, from or to pinned memory.
class copy_loop
{
public:
    static constexpr size_t bytes = size_t{ 16 } << 20;

    explicit copy_loop(cudaMemcpyKind kind) : d_kind(kind)
    {
        std::memset(d_host.data(), 1, bytes);
    }

    void step()
    {
        const bool inward = d_kind == cudaMemcpyHostToDevice;
        active_backend().copy(inward ? d_device.data() : d_host.data(),
                              inward ? d_host.data() : d_device.data(),
                              bytes,
                              d_kind,
                              d_stream.get());
    }

    void drain() { d_stream.synchronize(); }

private:
    cudaMemcpyKind d_kind;
    pinned_array<char> d_host{ bytes };
    device_array<char> d_device{ bytes };
    stream d_stream;
};

double bare_link_bytes(const std::vector<cudaMemcpyKind>& directions, double seconds)
{
    std::vector<copy_loop> loops(directions.begin(), directions.end());
    const auto each = [&](void (copy_loop::*action)()) {
        return [&loops, action] {
            std::for_each(loops.begin(), loops.end(), std::mem_fn(action));
        };
    };
    return copy_loop::bytes *
           bare_rate(each(&copy_loop::step), each(&copy_loop::drain), seconds);
}

// One thread that fills a ring in quarters, as the stock source does. The copies compete
// with it for the host's cache and memory.
double bare_fill_bytes(bool with_copies, double seconds)
{
    const size_t ring_bytes = preferred_ring_sizes().host_bytes;
    const auto filled = make_host_ring(ring_bytes, ring_bytes);
    const auto returned = make_host_ring(ring_bytes, ring_bytes);
    const size_t piece = ring_bytes / 4;
    const device_array<char> device(piece);
    stream queue;
    size_t offset = 0;
    const auto fill = [&] {
        std::memset(filled->data() + offset, 0, piece);
        if (with_copies) {
            auto& backend = active_backend();
            queue.synchronize();
            backend.copy(device.data(),
                         filled->data() + offset,
                         piece,
                         cudaMemcpyHostToDevice,
                         queue.get());
            backend.copy(returned->data() + offset,
                         device.data(),
                         piece,
                         cudaMemcpyDeviceToHost,
                         queue.get());
        }
        offset = (offset + piece) % ring_bytes;
    };
    return static_cast<double>(piece) * bare_rate(
                                            fill, [&] { queue.synchronize(); }, seconds);
}

basic_block_sptr untouched_source()
{
    return cpu_source([](auto, int count) { return count; });
}

double rate_of_gains(int length, double seconds)
{
    blocks_in_line blocks{ resident_noise() };
    for (int index = 0; index < length; ++index) {
        blocks.push_back(multiply_const_cc::make(unit_gain));
    }
    return finished_rate(blocks, side::device, seconds);
}

} // namespace

double bare_memory_bytes(double seconds)
{
    const size_t count = 2 * preferred_ring_sizes().device_bytes / sizeof(float2);
    const device_array<float2> in(count);
    const device_array<float2> out(count);
    stream queue;
    dsp::generate({ dsp::distribution::uniform, 1, 1 }, 0, in.data(), count, queue.get());
    const auto drain = [&] { queue.synchronize(); };
    const auto copy = [&] {
        active_backend().copy(out.data(),
                              in.data(),
                              count * sizeof(float2),
                              cudaMemcpyDeviceToDevice,
                              queue.get());
    };
    const auto scale = [&] {
        dsp::transform(dsp::multiply_by_complex{ { 0.6F, 0.8F } },
                       in.data(),
                       out.data(),
                       count,
                       queue.get());
    };
    return 2 * sample_bytes * static_cast<double>(count) *
           std::max(bare_rate(copy, drain, seconds), bare_rate(scale, drain, seconds));
}

double bare_upload_bytes(double seconds)
{
    return bare_link_bytes({ cudaMemcpyHostToDevice }, seconds);
}

rows link_rows(double seconds)
{
    const auto link_row = [&](const char* name,
                              const blocks_in_line& blocks,
                              side sink,
                              const std::vector<cudaMemcpyKind>& directions) {
        return row{ name,
                    finished_rate(blocks, sink, seconds) * sample_bytes / giga,
                    "GB/s",
                    bare_link_bytes(directions, seconds) / giga,
                    directions.size() == 1 ? "bare copy loop" : "bare duplex loop" };
    };
    return { link_row("CPU -> GPU",
                      { untouched_source() },
                      side::device,
                      { cudaMemcpyHostToDevice }),
             link_row("GPU -> CPU",
                      { resident_noise() },
                      side::host,
                      { cudaMemcpyDeviceToHost }),
             link_row("CPU -> kernel -> CPU",
                      { untouched_source(), multiply_const_cc::make(unit_gain) },
                      side::host,
                      { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost }) };
}

rows stock_ends_rows(double seconds)
{
    const auto sink = blocks::null_sink::make(sizeof(gr_complex));
    double rate = 0;
    while_running(
        { blocks::null_source::make(sizeof(gr_complex)),
          multiply_const_cc::make(unit_gain),
          sink },
        seconds / 4,
        [&] { rate = growth_of([&] { return sink->nitems_read(0); }, seconds); });

    const auto beside = [&](bool with_copies, const char* name) {
        return row{ "Stock source -> gain -> stock sink",
                    rate / giga,
                    "Gsps",
                    bare_fill_bytes(with_copies, seconds) / sample_bytes / giga,
                    name };
    };
    return { beside(false, "one thread filling the ring"),
             beside(true, "likewise, with the bare copies") };
}

rows chain_rows(double seconds)
{
    constexpr int length = 8;
    const flag_setting apart("FUSE", false);
    return { { "Eight gains on the device, unfused",
               rate_of_gains(length, seconds) / giga,
               "Gsps",
               bare_memory_bytes(seconds) / (2 * sample_bytes * length) / giga,
               "memory bandwidth" } };
}

// In turn, so that a drift of the clocks falls on both.
rows report_rows(double seconds)
{
    const scope_exit restore([] { gpu_timer::exchange_sampling(true); });
    rows figures;
    for (const int length : { 1, 8 }) {
        rate_of_gains(length, seconds / 4); // a process's first rings take longer
        double timed = 0;
        double untimed = 0;
        for (const bool samples : { true, false, false, true }) {
            gpu_timer::exchange_sampling(samples);
            (samples ? timed : untimed) += rate_of_gains(length, seconds) / 2;
        }
        figures.push_back({ length == 1 ? "One gain, timed for the report"
                                        : "Eight gains, timed for the report",
                            timed / giga,
                            "Gsps",
                            untimed / giga,
                            "not timed" });
    }
    return figures;
}

} // namespace gr::cuda::bench
