// SPDX-License-Identifier: GPL-3.0-or-later
#include "traffic.h"

#include "harness.h"

namespace gr::cuda::bench {
namespace {

// The bytes a second that \p block reads and writes.
double traffic_of(const basic_block_sptr& block, int inputs, double seconds)
{
    const int in_size = block->input_signature()->sizeof_stream_item(0);
    const io_signature& outputs = *block->output_signature();
    const auto graph = make_top_block("bench");
    for (int port = 0; port < inputs; ++port) {
        graph->connect(resident_noise(side::device, in_size), 0, block, port);
    }
    return finished_rate(graph, { block }, side::device, seconds) *
           (inputs * in_size + outputs.min_streams() * outputs.sizeof_stream_item(0));
}

rows traffic_rows(const std::vector<fed_block>& blocks, double seconds)
{
    const double bandwidth = bare_memory_bytes(seconds);
    rows figures;
    for (const auto& [block, inputs] : blocks) {
        figures.push_back({ block->name(),
                            traffic_of(block, inputs, seconds) / giga,
                            "GB/s",
                            bandwidth / giga,
                            "memory bandwidth" });
    }
    return figures;
}

} // namespace

rows pointwise_rows(double seconds) { return traffic_rows(pointwise_blocks(), seconds); }

rows running_sum_rows(double seconds)
{
    return traffic_rows(running_sum_blocks(), seconds);
}

} // namespace gr::cuda::bench
