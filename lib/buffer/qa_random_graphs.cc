// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/input_tags.h"
#include "buffer/input_waiter.h"
#include "runtime/scope_exit.h"
#include "testing/graph_designer.h"
#include "testing/ramp.h"

#include <gnuradio/block_detail.h>

#include <thread>

namespace gr::cuda::testing {
namespace {

using node = graph_designer::node;

struct received {
    std::vector<uint8_t> bytes;
    std::vector<uint64_t> tag_offsets;
};

block_sptr make_sink(const node& design, bool slow, received& result)
{
    result.bytes.reserve(design.items * design.spec.item_size);
    return cpu_script(
        1, 0, design.spec.item_size, [&design, slow, &result](const call& each) {
            std::this_thread::sleep_for(
                std::chrono::microseconds(slow ? design.spec.stall_microseconds : 0));
            result.bytes.insert(result.bytes.end(),
                                each.in,
                                each.in + each.items * design.spec.item_size);
            std::vector<tag_t> tags;
            const uint64_t first = each.self.nitems_read(0);
            get_input_tags(tags, each.self, 0, first, first + each.items);
            for (const auto& tag : tags) {
                result.tag_offsets.push_back(tag.offset);
            }
            return each.items;
        });
}

block_sptr make_writer(const node& design, uint64_t tag_every, bool as_designed)
{
    mixer_spec spec = design.spec;
    if (design.inputs.empty()) {
        return ramp_source(design.items, spec.item_size, tag_every);
    }
    if (!as_designed) {
        spec.kind = style::cpu;
        spec.stall_microseconds = 0;
        spec.pauses_at = 0;
        return make_mixer(spec);
    }
    auto made = make_mixer(spec);
    if (design.max_call != 0) {
        made->set_max_noutput_items(design.max_call);
    }
    for (int port = 0; port < spec.outputs; ++port) {
        made->set_min_output_buffer(port,
                                    design.min_buffer != 0 ? design.min_buffer : -1);
        made->set_max_output_buffer(port,
                                    design.max_buffer != 0 ? design.max_buffer : -1);
    }
    return made;
}

std::vector<received> run_design(const graph_designer& design, bool as_designed)
{
    std::vector<received> results(design.nodes.size());
    std::vector<block_sptr> blocks(design.nodes.size());
    for (const size_t index : design.creation_order) {
        const node& each = design.nodes[index];
        blocks[index] = each.is_sink ? make_sink(each, as_designed, results[index])
                                     : make_writer(each, design.tag_every, as_designed);
        // Stock buffers cannot grow, so they get room for the whole stream.
        for (int port = 0; !as_designed && !each.is_sink && port < each.spec.outputs;
             ++port) {
            const long multiple = blocks[index]->output_multiple();
            blocks[index]->set_min_output_buffer(
                port, static_cast<long>(each.items) + 4 * multiple + 200);
        }
    }
    const auto graph = make_top_block("random");
    for (size_t index = 0; index < blocks.size(); ++index) {
        int port = 0;
        for (const auto& input : design.nodes[index].inputs) {
            graph->connect(blocks[input.node], input.number, blocks[index], port++);
        }
    }
    graph->run();
    return results;
}

// GNU Radio maps a stock buffer where it has just found a gap, and now and then another
// thread maps something there first.
std::vector<received> run_patiently(const graph_designer& design, bool as_designed)
{
    try {
        return run_design(design, as_designed);
    } catch (const std::bad_alloc&) {
        return run_design(design, as_designed);
    }
}

void compare_with_the_all_cpu_graph(const graph_designer& design)
{
    const auto expected = run_patiently(design, false);
    const auto actual = run_patiently(design, true);
    for (size_t index = 0; index < design.nodes.size(); ++index) {
        const node& each = design.nodes[index];
        if (each.is_sink) {
            SCOPED_TRACE("the sink of " + std::to_string(each.inputs[0].node));
            ASSERT_EQ(actual[index].bytes.size(), each.items * each.spec.item_size);
            ASSERT_TRUE(actual[index].bytes == expected[index].bytes);
            ASSERT_EQ(actual[index].tag_offsets, expected[index].tag_offsets);
        }
    }
}

class random_graphs : public graph_test, public ::testing::WithParamInterface<unsigned>
{
};

unsigned asked_for(const char* variable, unsigned usual)
{
    const char* asked = getenv(variable);
    return asked != nullptr ? std::stoul(asked) : usual;
}

const unsigned graph_count = asked_for("GR_CUDA_RANDOM_GRAPHS", 200);
const unsigned graphs_per_test = std::clamp(graph_count / 50, 20U, 100U);
const unsigned graphs_at_once =
    asked_for("GR_CUDA_GRAPHS_AT_ONCE",
              std::clamp(std::thread::hardware_concurrency() / 2, 2U, 8U));

// Several run at once, as flowgraphs in one process may.
TEST_P(random_graphs, every_sink_gets_what_it_gets_in_the_all_cpu_graph)
{
    const unsigned round = GetParam() / graphs_per_test;
    if (round % 2 == 1) {
        small_rings.reset(); // so that they grow in mid-stream
    }
    std::optional<scoped_setting> sleeping;
    if (round % 5 >= 3) {
        sleeping.emplace("GPU_BUSY_WAIT", "false"); // readers then queue the copies in
    }
    // Both ways of waiting for input, whatever the machine's cores.
    const int usual = input_waiter::exchange_most_spinners(round % 3 == 0 ? 0 : 4);
    const scope_exit restore([&] { input_waiter::exchange_most_spinners(usual); });

    std::atomic<unsigned> next = GetParam();
    const auto run_some = [&] {
        for (unsigned seed = next++; seed < GetParam() + graphs_per_test; seed = next++) {
            const graph_designer design(
                seed, std::max<uint64_t>(several_wraps(1) * 5 / 8, 600'000));
            SCOPED_TRACE("seed " + std::to_string(seed) + ", " + design.description());
            EXPECT_NO_THROW(compare_with_the_all_cpu_graph(design));
        }
    };
    std::vector<std::future<void>> runners(std::max(graphs_at_once, 1U));
    for (auto& runner : runners) {
        runner = std::async(std::launch::async, run_some);
    }
}

INSTANTIATE_TEST_SUITE_P(from_seed,
                         random_graphs,
                         ::testing::Range(0U, graph_count, graphs_per_test),
                         ::testing::PrintToStringParamName());

} // namespace
} // namespace gr::cuda::testing
