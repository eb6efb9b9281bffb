// SPDX-License-Identifier: GPL-3.0-or-later
#include "harness.h"

#include "blocks/sources/resident_source.h"
#include "buffer/ports.h"
#include "runtime/backend_api.h"
#include "runtime/check.h"
#include "runtime/kernel_order.h"
#include "runtime/scope_exit.h"

#include <gnuradio/cuda/block.h>

#include <random>
#include <thread>

namespace gr::cuda::bench {
namespace {

template <class Base>
class scripted final : public Base
{
public:
    using script = std::function<int(scripted&, void*, int)>;

    scripted(int inputs, int item_size, script work)
        : Base("bench",
               inputs > 0 ? ports(1, any_number, item_size) : no_ports(),
               inputs > 0 ? no_ports() : one_port(item_size)),
          d_work(std::move(work))
    {
    }

    int work(int count,
             gr_vector_const_void_star& inputs,
             gr_vector_void_star& outputs) override
    {
        return d_work(
            *this, outputs.empty() ? const_cast<void*>(inputs[0]) : outputs[0], count);
    }

    void finish_queued_work() { this->synchronize_stream(); }

private:
    script d_work;
};

using cpu_block = scripted<gr::sync_block>;
using gpu_block = scripted<cuda::sync_block>;

// Sees each call of a sink, and times the span between two moments with nothing queued.
class rate_meter
{
public:
    explicit rate_meter(double seconds) : d_seconds(seconds) {}

    int count(int items, const std::function<void()>& finish)
    {
        d_items += items;
        if (d_warming && seconds_since(d_start) >= d_seconds / 4) {
            finish();
            d_warming = false;
            d_items = 0;
            d_start = clock::now();
        } else if (!d_warming && seconds_since(d_start) >= d_seconds) {
            finish();
            d_rate = static_cast<double>(d_items) / seconds_since(d_start);
            return gr::block::WORK_DONE;
        }
        return items;
    }

    double rate() const { return d_rate; }

private:
    double d_seconds;
    bool d_warming = true;
    clock::time_point d_start = clock::now();
    uint64_t d_items = 0;
    double d_rate = 0;
};

} // namespace

top_block_sptr connect_in_line(const blocks_in_line& blocks, top_block_sptr graph)
{
    for (size_t index = 1; index < blocks.size(); ++index) {
        graph->connect(blocks[index - 1], 0, blocks[index], 0);
    }
    return graph;
}

void run_in_line(const blocks_in_line& blocks)
{
    connect_in_line(blocks)->run();
    check_errors();
}

void while_running(const blocks_in_line& blocks,
                   double warm_up,
                   const std::function<void()>& measure)
{
    const auto graph = connect_in_line(blocks);
    graph->start();
    std::this_thread::sleep_for(std::chrono::duration<double>(warm_up));
    measure();
    graph->stop();
    graph->wait();
    check_errors();
}

double seconds_used(clockid_t user)
{
    timespec used{};
    if (clock_gettime(user, &used) != 0) {
        throw_errno("clock_gettime");
    }
    return static_cast<double>(used.tv_sec) + 1e-9 * static_cast<double>(used.tv_nsec);
}

double processor_seconds() { return seconds_used(CLOCK_PROCESS_CPUTIME_ID); }

double growth_of(const std::function<double()>& reading, double seconds)
{
    const double before = reading();
    const auto start = clock::now();
    std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
    const double growth = reading() - before;
    return growth / seconds_since(start);
}

basic_block_sptr cpu_source(std::function<int(gr_complex*, int)> work)
{
    return gnuradio::make_block_sptr<cpu_block>(
        0, sizeof(gr_complex), [work = std::move(work)](auto&, void* out, int count) {
            return work(static_cast<gr_complex*>(out), count);
        });
}

basic_block_sptr cpu_sink(std::function<int(const gr_complex*, int)> work)
{
    return gnuradio::make_block_sptr<cpu_block>(
        1, sizeof(gr_complex), [work = std::move(work)](auto&, void* in, int count) {
            return work(static_cast<const gr_complex*>(in), count);
        });
}

basic_block_sptr resident_noise(side where, int item_size)
{
    std::vector<float> noise(size_t{ 1 } << 18);
    std::generate(noise.begin(), noise.end(), [random = std::minstd_rand()]() mutable {
        return static_cast<float>(random()) * 0x1p-30F - 1;
    });
    return resident_source(
        where,
        item_size,
        { reinterpret_cast<const char*>(noise.data()), noise.size() * sizeof(float) });
}

double finished_rate(const top_block_sptr& graph,
                     const blocks_in_line& ends,
                     side where,
                     double seconds)
{
    std::optional<rate_meter> meter;
    const auto count = [&](int items, const std::function<void()>& finish) {
        return (meter ? *meter : meter.emplace(seconds)).count(items, finish);
    };
    const int size = ends.front()->output_signature()->sizeof_stream_item(0);
    basic_block_sptr sink;
    if (where == side::host) {
        sink = gnuradio::make_block_sptr<cpu_block>(
            1, size, [&](cpu_block&, void*, int items) { return count(items, [] {}); });
    } else {
        sink = gnuradio::make_block_sptr<gpu_block>(
            1, size, [&](gpu_block& self, void*, int items) {
                return count(items, [&] { self.finish_queued_work(); });
            });
    }
    int sink_port = 0;
    for (const auto& end : ends) {
        for (int port = 0; port < std::max(1, end->output_signature()->min_streams());
             ++port) {
            graph->connect(end, port, sink, sink_port++);
        }
    }
    const scope_exit restore(
        [before = kernel_order::exchange_at_once(active_backend().is_gpu())] {
            kernel_order::exchange_at_once(before);
        });
    graph->run();
    check_errors();
    if (!meter) {
        throw error("A flowgraph ended before its first item came out.");
    }
    return meter->rate();
}

double finished_rate(const blocks_in_line& blocks, side where, double seconds)
{
    return finished_rate(connect_in_line(blocks), { blocks.back() }, where, seconds);
}

double bare_rate(const std::function<void()>& step,
                 const std::function<void()>& drain,
                 double seconds)
{
    constexpr int steps_between_drains = 32;
    step();
    drain();
    const auto start = clock::now();
    double steps = 0;
    do {
        for (int index = 0; index < steps_between_drains; ++index) {
            step();
        }
        drain();
        steps += steps_between_drains;
    } while (seconds_since(start) < seconds / 2);
    return steps / seconds_since(start);
}

flag_setting::flag_setting(const std::string& key, bool value)
    : d_variable("GR_CONF_CUDA_BUFFER_" + key)
{
    if (const char* before = getenv(d_variable.c_str())) {
        d_before = before;
    }
    if (setenv(d_variable.c_str(), value ? "true" : "false", 1) != 0) {
        throw_errno("setenv");
    }
}

flag_setting::~flag_setting()
{
    check_system_release(d_before ? setenv(d_variable.c_str(), d_before->c_str(), 1)
                                  : unsetenv(d_variable.c_str()),
                         "setenv");
}

} // namespace gr::cuda::bench
