// SPDX-License-Identifier: GPL-3.0-or-later
#include "testing/graph.h"

#include "runtime/cpu_backend.h"

#include <gnuradio/cuda/cuda_buffer.h>
#include <gnuradio/cuda/cuda_error.h>

namespace gr::cuda::testing {
namespace {

template <class Base>
class scripted : public Base
{
public:
    scripted(int inputs, int outputs, size_t item_size, script work)
        : Base("scripted", host_ports(inputs, item_size), host_ports(outputs, item_size)),
          d_work(std::move(work))
    {
    }

    int work(int items, gr_vector_const_void_star& in, gr_vector_void_star& out) override
    {
        return d_work({ *this,
                        in.empty() ? nullptr : static_cast<const uint8_t*>(in[0]),
                        out.empty() ? nullptr : static_cast<uint8_t*>(out[0]),
                        items,
                        stream() });
    }

private:
    virtual cudaStream_t stream() const { return nullptr; }

    script d_work;
};

class scripted_on_gpu final : public scripted<cuda::sync_block>
{
public:
    using scripted::scripted;
    std::function<void()> starting;

private:
    cudaStream_t stream() const override { return d_stream; }
    void on_start() override { starting(); }
};

} // namespace

graph_test::graph_test()
    : d_watchdog(std::async(std::launch::async, [finished = d_finished.get_future()] {
          if (finished.wait_for(std::chrono::minutes(3)) == std::future_status::timeout) {
              std::cerr << "The watchdog found this test hung.\n";
              std::abort();
          }
      }))
{
    set_cpu_stream_jitter(300);
}

graph_test::~graph_test()
{
    graph.reset();
    EXPECT_EQ(message_of(check_errors), "");
    set_cpu_stream_jitter(0);
    d_finished.set_value();
}

void graph_test::line(const std::vector<basic_block_sptr>& blocks) const
{
    for (size_t index = 1; index < blocks.size(); ++index) {
        graph->connect(blocks[index - 1], 0, blocks[index], 0);
    }
}

void graph_test::unline(const std::vector<basic_block_sptr>& blocks) const
{
    for (size_t index = 1; index < blocks.size(); ++index) {
        graph->disconnect(blocks[index - 1], 0, blocks[index], 0);
    }
}

void graph_test::halt() const
{
    graph->stop();
    graph->wait();
}

uint64_t graph_test::several_wraps(size_t item_size)
{
    const size_t smallest_ring = active_backend().is_gpu() ? 2 << 20 : 64 << 10;
    return std::max<size_t>(4 * smallest_ring / item_size, 64) + 3;
}

io_signature::sptr host_ports(int count, size_t item_size)
{
    return io_signature::make(count, count, count == 0 ? 0 : static_cast<int>(item_size));
}

io_signature::sptr device_ports(int count, size_t item_size)
{
    return io_signature::make(
        count, count, count == 0 ? 0 : static_cast<int>(item_size), cuda_buffer::type);
}

block_sptr cpu_script(int inputs, int outputs, size_t item_size, script work)
{
    return gnuradio::make_block_sptr<scripted<gr::sync_block>>(
        inputs, outputs, item_size, std::move(work));
}

block_sptr gpu_script(int inputs,
                      int outputs,
                      size_t item_size,
                      script work,
                      std::function<void()> on_start)
{
    auto made = gnuradio::make_block_sptr<scripted_on_gpu>(
        inputs, outputs, item_size, std::move(work));
    made->starting = std::move(on_start);
    return made;
}

int pass_on(const call& each)
{
    const size_t item_size = each.self.input_signature()->sizeof_stream_item(0);
    active_backend().copy(
        each.out, each.in, each.items * item_size, cudaMemcpyDeviceToDevice, each.stream);
    return each.items;
}

} // namespace gr::cuda::testing
