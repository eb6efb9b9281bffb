// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/fill_limit.h"
#include "memory/ring.h"
#include "testing/kernels.h"
#include "testing/mixer.h"
#include "testing/ramp.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer_reader.h>
#include <gnuradio/cuda/copy.h>
#include <gnuradio/cuda/cuda_error.h>
#include <gnuradio/cuda/null_sink.h>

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
    drain(48'000, 1000ms);
    drain(48'000, 1000ms);
    EXPECT_NEAR(limit.items(), 768, 1);
}

TEST_F(fill_limit_test, ignores_one_burst)
{
    drain(1'000'000, 5ms);
    drain(240, 5ms);
    EXPECT_LE(limit.items(), 768);
}

using flow = graph_test;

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
