// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/patience.h"
#include "runtime/scope_exit.h"
#include "testing/mixer.h"
#include "testing/ramp.h"

#include <gnuradio/block_detail.h>

#include <numeric>
#include <random>
#include <thread>

namespace gr::cuda::testing {
namespace {

// Node 0 is the source. Every other node is a mixer or a sink.
struct node {
    struct port {
        size_t node;
        int number;
    };
    std::vector<port> inputs;
    mixer_spec spec;
    bool is_sink = false;
    uint64_t items = 0;      //!< on each output
    bool in_lockstep = true; //!< 1:1 with the source, so that two of them can be merged
    int max_call = 0;
    int min_buffer = 0;
    int max_buffer = 0;
};

class graph_designer
{
public:
    graph_designer(unsigned seed, uint64_t stream_bytes) : d_random(seed)
    {
        node source;
        source.spec.item_size = one_of<size_t>({ 1, 3, 4, 4, 8, 8, 12, 100, 1000, 4004 });
        source.items = stream_bytes / source.spec.item_size + below(1000);
        nodes.push_back(source);
        for (int mixers = 1 + below(6); mixers > 0; --mixers) {
            add_mixer();
        }
        add_sinks();
        creation_order.resize(nodes.size());
        std::iota(creation_order.begin(), creation_order.end(), 0);
        std::shuffle(creation_order.begin(), creation_order.end(), d_random);
    }

    std::vector<node> nodes;
    std::vector<size_t> creation_order;

private:
    int below(size_t limit) { return static_cast<int>(d_random() % limit); }
    bool one_in(int odds) { return below(odds) == 0; }

    template <class T>
    T one_of(std::initializer_list<T> choices)
    {
        return choices.begin()[below(choices.size())];
    }

    node::port any_port()
    {
        const size_t index = below(nodes.size());
        return { index, below(nodes[index].spec.outputs) };
    }

    void add_mixer()
    {
        node added;
        mixer_spec& spec = added.spec;
        added.inputs = { any_port() };
        const node& parent = nodes[added.inputs[0].node];
        spec.kind = one_of({ style::cpu,
                             style::cpu,
                             style::base,
                             style::base,
                             style::overlapping,
                             style::helper,
                             style::two_streams,
                             style::unsynchronised });
        spec.item_size = parent.spec.item_size;
        spec.outputs = one_of({ 1, 1, 1, 2, 3 });
        spec.history = one_of({ 1, 1, 2, 17, 100 });
        spec.sample_delay = one_of({ 0, 0, 5 });
        spec.weight = 1 + below(5);
        spec.consumes_first = one_in(3);
        spec.stall_microseconds = one_in(4) ? below(300) : 0;

        const node::port other = any_port();
        if (one_in(3) && parent.in_lockstep && nodes[other.node].in_lockstep) {
            added.inputs.push_back(other);
            spec.inputs = 2;
        } else if (one_in(2)) {
            spec.decimation = one_of({ 1, 2, 3, 10 });
            spec.interpolation =
                parent.items > nodes[0].items ? 1 : one_of({ 1, 1, 2, 3 });
            spec.multiple = one_of({ 1, 1, 4, 37 });
        }
        added.in_lockstep = parent.in_lockstep &&
                            spec.decimation * spec.interpolation * spec.multiple == 1;
        added.items = parent.items / spec.decimation / spec.multiple * spec.multiple *
                      spec.interpolation;

        const int least = 2 * spec.multiple * spec.interpolation;
        const int usual = std::max(least, static_cast<int>(65536 / spec.item_size));
        added.max_call = one_in(6) ? std::max(least, usual / 8 + below(usual)) : 0;
        added.min_buffer = one_in(4) ? usual * (1 + below(32)) : 0;
        added.max_buffer = one_in(8) ? std::max(least, usual / 4) : 0;
        nodes.push_back(added);
    }

    void add_sinks()
    {
        const std::vector<node> writers = nodes;
        for (size_t index = 0; index < writers.size(); ++index) {
            for (int number = 0; number < writers[index].spec.outputs; ++number) {
                const auto reads_it = [&](const node& each) {
                    return std::any_of(each.inputs.begin(),
                                       each.inputs.end(),
                                       [&](const node::port& input) {
                                           return input.node == index &&
                                                  input.number == number;
                                       });
                };
                if (std::none_of(writers.begin(), writers.end(), reads_it) || one_in(4)) {
                    node sink;
                    sink.is_sink = true;
                    sink.inputs = { { index, number } };
                    sink.items = writers[index].items;
                    sink.spec.item_size = writers[index].spec.item_size;
                    sink.spec.stall_microseconds = one_in(4) ? below(300) : 0;
                    nodes.push_back(sink);
                }
            }
        }
    }

    std::mt19937 d_random;
};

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
            each.self.detail()->get_tags_in_range(
                tags, 0, first, first + each.items, each.self.unique_id());
            for (const auto& tag : tags) {
                result.tag_offsets.push_back(tag.offset);
            }
            return each.items;
        });
}

block_sptr make_writer(const node& design, bool as_designed)
{
    if (design.inputs.empty()) {
        return ramp_source(design.items, design.spec.item_size, design.items / 7);
    }
    mixer_spec spec = design.spec;
    if (!as_designed) {
        spec.kind = style::cpu;
        spec.stall_microseconds = 0;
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
                                     : make_writer(each, as_designed);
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

std::string description(const graph_designer& design)
{
    std::ostringstream text;
    text << "items of " << design.nodes[0].spec.item_size << " bytes";
    for (size_t index = 1; index < design.nodes.size() && !design.nodes[index].is_sink;
         ++index) {
        text << "\n"
             << index << " reads " << design.nodes[index].inputs[0].node << ": "
             << design.nodes[index].spec;
    }
    return text.str();
}

class random_graphs : public graph_test, public ::testing::WithParamInterface<unsigned>
{
};

constexpr unsigned graphs_per_test = 20;

TEST_P(random_graphs, every_sink_gets_what_it_gets_in_the_all_cpu_graph)
{
    for (unsigned seed = GetParam(); seed < GetParam() + graphs_per_test; ++seed) {
        const graph_designer design(seed, several_wraps(1) * 5 / 8);
        SCOPED_TRACE("seed " + std::to_string(seed) + ", " + description(design));
        // Both ways of waiting for input, whatever the machine's cores.
        const int usual = patience::exchange_most_spinners(seed % 3 == 0 ? 0 : 4);
        const scope_exit restore([&] { patience::exchange_most_spinners(usual); });
        const auto expected = run_design(design, false);
        const auto actual = run_design(design, true);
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
}

unsigned graph_count()
{
    const char* asked = getenv("GR_CUDA_RANDOM_GRAPHS");
    return asked != nullptr ? std::stoul(asked) : 200;
}

INSTANTIATE_TEST_SUITE_P(from_seed,
                         random_graphs,
                         ::testing::Range(0U, graph_count(), graphs_per_test),
                         ::testing::PrintToStringParamName());

} // namespace
} // namespace gr::cuda::testing
