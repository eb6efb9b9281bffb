// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/call_cost.h"
#include "buffer/delivery_counter.h"
#include "buffer/fill_limit.h"
#include "memory/ring.h"
#include "runtime/cpu_backend.h"
#include "testing/kernels.h"
#include "testing/mixer.h"
#include "testing/ramp.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer_reader.h>
#include <gnuradio/cuda/copy.h>
#include <gnuradio/cuda/cuda_error.h>
#include <gnuradio/cuda/null_sink.h>
#include <gnuradio/cuda/null_source.h>

#include <cstring>
#include <thread>

namespace gr::cuda::testing {
namespace {

using namespace std::chrono_literals;

class fill_limit_test : public ::testing::Test
{
protected:
    void drain(position items, std::chrono::milliseconds time)
    {
        drained += items;
        now += time;
        limit.observe(drained, now);
    }

    position drained = 0;
    fill_limit::clock::time_point now;
    fill_limit limit{ drained, now };
};

TEST_F(fill_limit_test, follows_a_sustained_rate_up_and_down)
{
    drain(1'000'000, 5ms);
    drain(1'000'000, 5ms);
    EXPECT_NEAR(limit.items(), 3'200'000, 1);
    drain(0, 5ms);
    EXPECT_GT(limit.items(), 1'600'000) << "a hiccup";
    for (int second = 0; second < 3; ++second) {
        drain(48'000, 1000ms);
    }
    EXPECT_NEAR(limit.items(), 768, 1);
}

TEST_F(fill_limit_test, ignores_one_burst)
{
    drain(1'000'000, 5ms);
    drain(240, 5ms);
    EXPECT_LE(limit.items(), 768);
}

// The horizon after a busy block's first calls, which take \p time_of their items.
double horizon_after(const std::function<double(double items)>& time_of,
                     double smallest_call = 1,
                     double duty = 1,
                     bool is_all_fixed = false)
{
    call_cost::clock::time_point now;
    call_cost cost(now, is_all_fixed);
    for (int call = 0; call < 40; ++call) {
        const double items = cost.trial() != 0 ? std::max(smallest_call, 128.0) : 4096;
        const call_cost::seconds time(time_of(items));
        now += std::chrono::duration_cast<call_cost::clock::duration>(time / duty);
        cost.observe({ items, time, true }, now);
    }
    return cost.horizon().count();
}

TEST(call_costs, a_fixed_cost_widens_the_horizon_and_a_pace_does_not)
{
    EXPECT_NEAR(horizon_after([](double) { return 0.1; }), 1.6, 1e-3);
    EXPECT_NEAR(
        horizon_after([](double items) { return 0.01 + items / 48e3; }), 0.16, 1e-3);
    EXPECT_NEAR(horizon_after([](double items) { return items / 48e3; }), 0, 1e-3);
}

TEST(call_costs, a_busy_feedback_loop_is_not_taken_for_a_pace)
{
    const auto one_thread = [](double items) { return items / 409600; };
    EXPECT_NEAR(horizon_after(one_thread, 1, 1, true), 0.16, 1e-3);
    EXPECT_NEAR(horizon_after(one_thread, 1, 0.3, true), 0, 1e-3);
}

TEST(call_costs, a_paced_block_may_wait_in_one_tiny_call)
{
    bool has_waited = false;
    EXPECT_NEAR(horizon_after([&](double items) {
                    return items < 4096 && !std::exchange(has_waited, true)
                               ? 0.02
                               : items / 48e3;
                }),
                0,
                1e-3);
}

TEST(call_costs, a_hiccup_starts_no_new_trial)
{
    int calls = 0;
    int tiny_calls = 0;
    horizon_after([&](double items) {
        tiny_calls += items < 4096 ? 1 : 0;
        return ++calls % 10 == 0 ? 0.1 : 0.03;
    });
    EXPECT_EQ(tiny_calls, 2);
}

TEST(call_costs,
     calls_that_cannot_shrink_are_taken_to_be_costly_and_an_idle_block_is_left_alone)
{
    EXPECT_NEAR(horizon_after([](double) { return 0.1; }, 4096), 1.6, 1e-3);
    EXPECT_EQ(horizon_after([](double) { return 0.1; }, 1, 0.3), 0);
}

using flow = graph_test;

TEST_F(flow, costly_calls_grow_to_full_size_whether_the_thread_or_the_gpu_bears_the_cost)
{
    small_rings.reset();
    for (const bool on_gpu : { false, true }) {
        std::atomic<size_t> call_bytes{ 0 };
        const auto costly = gpu_script(1, 1, 4, [&](const call& each) {
            on_gpu ? queue_stall(20'000, each.stream) : std::this_thread::sleep_for(20ms);
            call_bytes = size_t{ 4 } * each.items;
            return each.items;
        });
        renew_graph();
        line({ null_source::make(4), costly, null_sink::make(4) });
        graph->start();
        EXPECT_TRUE(eventually([&] {
            return call_bytes > preferred_ring_sizes().device_bytes * 4 / 10;
        })) << on_gpu;
        halt();
    }
}

TEST_F(flow, large_calls_return_to_aligned_items_after_an_odd_one)
{
    small_rings.reset();
    std::atomic<int> large_calls = 0;
    int unaligned_ends = 0;
    const auto source = gpu_script(0, 1, 4, [&, odd = false](const call& each) mutable {
        if (each.items > 100'000) {
            unaligned_ends += (each.self.nitems_written(0) + each.items) % 1024 != 0;
            ++large_calls;
        }
        odd = !odd;
        return odd ? 1 : each.items;
    });
    line({ source, null_sink::make(4) });
    graph->start();
    EXPECT_TRUE(eventually([&] { return large_calls > 20; }));
    halt();
    EXPECT_EQ(unaligned_ends, 0);
}

TEST_F(flow, a_paced_sink_that_takes_all_it_is_offered_gets_no_more_than_a_stock_buffer)
{
    small_rings.reset();
    int largest_call = 0;
    const auto sink = cpu_script(1, 0, 8, [&](const call& each) -> int {
        largest_call = std::max(largest_call, each.items);
        std::this_thread::sleep_for(each.items * 1s / 48e3);
        return each.self.nitems_read(0) > 48'000 ? gr::block::WORK_DONE : each.items;
    });
    line({ ramp_source(endless, 8), copy::make(8), sink });
    graph->run();
    EXPECT_LE(largest_call, 8192);
}

TEST_F(flow, a_slow_stream_queues_no_more_than_a_stock_buffer)
{
    small_rings.reset();
    constexpr size_t size = sizeof(gr_complex);
    const auto largest_backlog_behind = [&](style kind) {
        mixer_spec spec;
        spec.kind = kind;
        spec.item_size = size;
        uint64_t largest = 0;
        const auto sink = cpu_script(1, 0, size, [&](const call& each) -> int {
            std::this_thread::sleep_for(10ms); // 48 kS/s
            const auto input = each.self.detail()->input(0);
            const gr::thread::scoped_lock lock(*input->mutex());
            largest = std::max(largest,
                               input->buffer()->nitems_written() - input->nitems_read());
            return input->nitems_read() > 20'000 ? gr::block::WORK_DONE
                                                 : std::min(each.items, 480);
        });
        renew_graph();
        line({ ramp_source(endless, size), make_mixer(spec), make_mixer(spec), sink });
        graph->run();
        return largest;
    };
    EXPECT_LE(largest_backlog_behind(style::base), largest_backlog_behind(style::cpu));
}

TEST_F(flow, filling_a_long_line_is_not_taken_for_a_fast_stream)
{
    small_rings.reset();
    constexpr size_t size = sizeof(gr_complex);
    constexpr uint64_t length = 30;
    set_cpu_stream_jitter(0);
    std::atomic<uint64_t> written = 0;
    std::vector<basic_block_sptr> blocks{ cpu_script(0, 1, size, [&](const call& each) {
        written += each.items;
        return each.items;
    }) };
    std::generate_n(std::back_inserter(blocks), length, [] { return copy::make(size); });
    uint64_t queued = 0;
    blocks.push_back(cpu_script(1, 0, size, [&](const call& /*each*/) {
        std::this_thread::sleep_for(500ms);
        queued = written;
        return gr::block::WORK_DONE;
    }));
    line(blocks);
    graph->run();
    EXPECT_LE(queued, (length + 1) * 8192) << "what stock buffers hold";
}

// What a new delivery_counter makes of the source's edge, in the running line of \p
// block.
position delivered_after(int looks, const block_sptr& block)
{
    const graph_shape shape(block);
    delivery_counter counter(shape);
    std::vector<edge_figures> edges(shape.links.size());
    for (int look = 0; look < looks; ++look) {
        counter.count(edges);
    }
    return edges[shape.nodes[shape.writers_first()[0]].outputs[0]].items_delivered;
}

TEST_F(flow, items_that_have_reached_the_sink_are_delivered_at_the_first_look)
{
    std::atomic<int> calls = 0;
    const auto sink = gpu_script(1, 0, 4, [&](const call& each) {
        ++calls;
        return each.items;
    });
    line({ null_source::make(4), make_copier(style::base), sink });
    graph->start();
    EXPECT_TRUE(eventually([&] { return calls > 2; }));
    EXPECT_GT(delivered_after(1, sink), 0);
    halt();
}

TEST_F(flow, items_in_a_first_call_are_not_taken_for_delivered)
{
    std::atomic<bool> has_consumed = false;
    std::promise<void> may_end;
    const auto taker = gpu_script(1, 1, 4, [&](const call& each) {
        each.self.consume_each(each.items);
        has_consumed = true;
        may_end.get_future().wait();
        return gr::block::WORK_DONE;
    });
    line({ null_source::make(4), taker, null_sink::make(4) });
    graph->start();
    EXPECT_TRUE(eventually([&] { return has_consumed.load(); }));
    EXPECT_EQ(delivered_after(1, taker), 0);
    EXPECT_EQ(delivered_after(2, taker), taker->nitems_read(0))
        << "a block that stays silent, as a long sum does";
    may_end.set_value();
    graph->wait();
}

TEST_F(flow, unfinished_work_is_bounded)
{
    small_rings.reset();
    constexpr uint32_t calls = 100;
    std::atomic<uint32_t> queued{ 0 };
    const auto source = gpu_script(0, 1, 4, [&](const call& each) -> int {
        if (queued == calls) {
            return gr::block::WORK_DONE;
        }
        queue_stall(queued == 0 ? 1'000'000 : 1, each.stream);
        ++queued;
        return 1;
    });
    line({ source, null_sink::make(4) });
    graph->start();
    ASSERT_TRUE(eventually([&] { return queued > 1; }));
    std::this_thread::sleep_for(50ms);
    EXPECT_LE(queued, 8) << "calls queued behind a stalled one";
    graph->wait();
    EXPECT_EQ(queued, calls);
}

// Asks in forecast() for more than anything else lets on.
class hoarder final : public gr::block
{
public:
    explicit hoarder(int items, int inputs = 1)
        : gr::block("hoarder", host_ports(inputs, 4), host_ports(1, 4)), d_items(items)
    {
    }

    void forecast(int /*items*/, gr_vector_int& required) override
    {
        std::fill(required.begin(), required.end(), d_items);
    }

    int general_work(int items,
                     gr_vector_int& available,
                     gr_vector_const_void_star& in,
                     gr_vector_void_star& out) override
    {
        items = std::min(
            items, *std::min_element(available.begin(), available.end()) - d_items + 1);
        std::memcpy(out[0], in[0], size_t{ 4 } * items);
        consume_each(items);
        return items;
    }

private:
    int d_items;
};

class rare_items : public flow
{
protected:
    //! Runs a fast stream, of which only 50 items ever come out into \p rest.
    void expect_large_calls_before(const std::vector<basic_block_sptr>& rest)
    {
        small_rings.reset();
        std::atomic<int> largest_call = 0;
        const auto source = gpu_script(0, 1, 4, [&](const call& each) {
            largest_call = std::max<int>(largest_call, each.items);
            return each.items;
        });
        const auto rare = gpu_script(1, 1, 4, [](const call& each) {
            if (each.self.nitems_written(0) < 50) {
                return 1;
            }
            each.self.consume_each(each.items);
            return 0;
        });
        std::vector<basic_block_sptr> blocks{ source, rare };
        blocks.insert(blocks.end(), rest.begin(), rest.end());
        line(blocks);
        graph->start();
        EXPECT_TRUE(eventually([&] { return largest_call > 100'000; }));
        halt();
    }
};

TEST_F(rare_items, too_few_for_a_multiple_do_not_keep_calls_small)
{
    const auto sink = null_sink::make(4);
    sink->set_output_multiple(1000);
    expect_large_calls_before({ sink });
}

TEST_F(rare_items, too_few_for_a_forecast_do_not_keep_calls_small)
{
    expect_large_calls_before(
        { gnuradio::make_block_sptr<hoarder>(100), null_sink::make(4) });
}

TEST_F(flow, a_reader_that_needs_more_than_it_announced_gets_it)
{
    small_rings.reset();
    ramp_sink sink;
    line({ ramp_source(1'000'000),
           copy::make(4),
           gnuradio::make_block_sptr<hoarder>(200'000),
           sink.block });
    graph->run();
    EXPECT_TRUE(sink.got(800'001));
}

TEST_F(flow, so_does_a_reader_with_two_inputs)
{
    small_rings.reset();
    const auto reader = gnuradio::make_block_sptr<hoarder>(50'000, 2);
    const auto second = copy::make(4);
    ramp_sink sink;
    line({ ramp_source(300'000), copy::make(4), reader, sink.block });
    line({ ramp_source(300'000), second });
    graph->connect(second, 0, reader, 1);
    graph->run();
    EXPECT_TRUE(sink.got(250'001));
}

TEST_F(flow, a_reader_that_needs_more_than_the_host_ring_ends_the_graph)
{
    small_rings.reset();
    const auto items = static_cast<int>(preferred_ring_sizes().host_bytes / 4 + 1000);
    const auto reader = gnuradio::make_block_sptr<hoarder>(items);
    ramp_sink sink;
    line({ ramp_source(endless), copy::make(4), reader, sink.block });
    graph->run();
    EXPECT_TRUE(
        mentions(message_of(check_errors), { reader->alias(), "set_min_output_buffer" }));
}

} // namespace
} // namespace gr::cuda::testing
