// SPDX-License-Identifier: GPL-3.0-or-later
// What docs/scheduler.md assumes and no test of our blocks would show: these try GNU
// Radio alone, so that they fail when it changes.
#include <gnuradio/block_detail.h>
#include <gnuradio/blocks/null_sink.h>
#include <gnuradio/blocks/null_source.h>
#include <gnuradio/blocks/vector_source.h>
#include <gnuradio/buffer_reader.h>
#include <gnuradio/cuda/null_sink.h>
#include <gnuradio/host_buffer.h>
#include <gnuradio/top_block.h>

#include <gtest/gtest.h>

#include <future>
#include <thread>

namespace gr::cuda::testing {
namespace {

//! A CPU block on bytes, which passes nothing on.
struct puppet final : gr::block {
    std::function<void()> in_start = [] {};
    std::function<void()> in_work = [] {};
    int wanted = 1;

    puppet(int inputs, int outputs, buffer_type type)
        : gr::block("puppet",
                    io_signature::make(inputs, inputs, 1, type),
                    io_signature::make(outputs, outputs, 1, type))
    {
    }

    bool start() override
    {
        in_start();
        return true;
    }

    void forecast(int /*noutput_items*/, gr_vector_int& required) override
    {
        std::fill(required.begin(), required.end(), wanted);
    }

    int general_work(int /*noutput_items*/,
                     gr_vector_int& /*ninput_items*/,
                     gr_vector_const_void_star& /*input_items*/,
                     gr_vector_void_star& /*output_items*/) override
    {
        in_work();
        return WORK_DONE;
    }
};

auto make_puppet(int inputs, int outputs, buffer_type type = buffer_double_mapped::type)
{
    return gnuradio::make_block_sptr<puppet>(inputs, outputs, type);
}

//! Adds a source of \p items and a sink around \p middle.
void add_line(top_block& graph, const block_sptr& middle, size_t items = 5)
{
    graph.connect(
        blocks::vector_source_b::make(std::vector<uint8_t>(items)), 0, middle, 0);
    graph.connect(middle, 0, blocks::null_sink::make(1), 0);
}

TEST(scheduler, refuses_two_custom_types_on_one_edge)
{
    const auto graph = make_top_block("test");
    graph->connect(make_puppet(0, 1, host_buffer::type), 0, null_sink::make(1), 0);
    EXPECT_THROW(graph->run(), std::runtime_error);
}

TEST(scheduler, lets_a_single_mapped_buffer_keep_its_owner_alive)
{
    block_sptr owner = make_puppet(0, 1);
    const std::weak_ptr<gr::block> watched = owner;
    buffer_sptr made = host_buffer::type.make_buffer(4096, 1, 1, 1, owner, owner);
    owner.reset();
    EXPECT_FALSE(watched.expired());
    made.reset();
    EXPECT_TRUE(watched.expired());
}

struct protected_parts : buffer {
    static auto calls_on(const buffer& edge)
    {
        return edge.*&protected_parts::d_active_pointer_counter;
    }
};

TEST(scheduler, counts_a_call_on_the_buffers_of_both_sides)
{
    const auto graph = make_top_block("test");
    const auto middle = make_puppet(1, 1, host_buffer::type);
    std::vector<buffer_sptr> edges;
    middle->in_work = [&] {
        edges = { middle->detail()->input(0)->buffer(), middle->detail()->output(0) };
        for (const buffer_sptr& edge : edges) {
            const thread::scoped_lock lock(*edge->mutex());
            EXPECT_GT(protected_parts::calls_on(*edge), 0);
        }
    };
    add_line(*graph, middle);
    graph->run();
    ASSERT_EQ(edges.size(), 2);
    for (const buffer_sptr& edge : edges) {
        EXPECT_EQ(protected_parts::calls_on(*edge), 0);
    }
}

TEST(scheduler, ends_a_block_whose_finished_input_is_too_short_for_a_call)
{
    for (const int wanted : { 5, 6 }) {
        const auto graph = make_top_block("test");
        const auto middle = make_puppet(1, 1);
        bool was_called = false;
        middle->wanted = wanted;
        middle->in_work = [&] { was_called = true; };
        add_line(*graph, middle, 5);
        graph->run();
        EXPECT_EQ(was_called, wanted == 5);
    }
}

TEST(scheduler, starts_each_block_on_its_own_thread_before_it_calls_any)
{
    const auto graph = make_top_block("test");
    const auto slow = make_puppet(1, 1);
    const auto quick = make_puppet(1, 1);
    std::atomic<std::thread::id> starter;
    std::atomic<int> calls = 0;
    slow->in_start = [&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        EXPECT_EQ(calls, 0);
        starter = std::this_thread::get_id();
    };
    slow->in_work = [&] {
        EXPECT_EQ(starter.load(), std::this_thread::get_id());
        ++calls;
    };
    quick->in_work = [&] { ++calls; };
    add_line(*graph, slow);
    add_line(*graph, quick);
    graph->run();
    EXPECT_EQ(calls, 2);
}

TEST(scheduler, ends_only_the_thread_whose_work_throws)
{
    const auto graph = make_top_block("test");
    const auto failing = make_puppet(1, 1);
    const auto other = make_puppet(1, 1);
    std::promise<void> thread_ended;
    std::promise<void> other_went_on;
    failing->in_work = [&] {
        thread_ended.set_value_at_thread_exit();
        throw std::runtime_error("on purpose");
    };
    other->in_work = [&] {
        thread_ended.get_future().wait();
        boost::this_thread::interruption_point();
        other_went_on.set_value();
    };
    add_line(*graph, failing);
    add_line(*graph, other);
    graph->start();
    EXPECT_EQ(other_went_on.get_future().wait_for(std::chrono::minutes(1)),
              std::future_status::ready);
    graph->stop();
    graph->wait();
}

TEST(scheduler, forgets_the_sample_delay_of_an_input_that_unlock_rewires)
{
    const auto graph = make_top_block("test");
    const auto source = blocks::null_source::make(1);
    const auto sink = blocks::null_sink::make(1);
    sink->declare_sample_delay(7);
    graph->connect(source, 0, sink, 0);
    graph->start();
    EXPECT_EQ(sink->detail()->input(0)->sample_delay(), 7);
    graph->lock();
    graph->disconnect(source, 0, sink, 0);
    graph->connect(blocks::null_source::make(1), 0, sink, 0);
    graph->unlock();
    EXPECT_EQ(sink->detail()->input(0)->sample_delay(), 0);
    graph->stop();
    graph->wait();
}

} // namespace
} // namespace gr::cuda::testing
