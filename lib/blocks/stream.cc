// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/copy.h>
#include <gnuradio/cuda/head.h>
#include <gnuradio/cuda/null_sink.h>

#include "buffer/ports.h"
#include "runtime/backend_api.h"

#include <algorithm>
#include <atomic>

namespace gr::cuda {
namespace {

void copy_ports(const gr_vector_const_void_star& inputs,
                const gr_vector_void_star& outputs,
                size_t bytes,
                cudaStream_t stream)
{
    for (size_t port = 0; port < outputs.size(); ++port) {
        active_backend().copy(
            outputs[port], inputs[port], bytes, cudaMemcpyDeviceToDevice, stream);
    }
}

class copy_impl final : public copy
{
public:
    explicit copy_impl(int size)
        : copy("cuda_copy", ports(1, any_number, size), ports(1, any_number, size)),
          d_size(size)
    {
        message_port_register_in(pmt::mp("en"));
        set_msg_handler(pmt::mp("en"), [this](const pmt::pmt_t& message) {
            if (pmt::is_bool(message)) {
                d_enabled = pmt::to_bool(message);
            }
        });
    }

    void set_enabled(bool enable) override { d_enabled = enable; }
    bool enabled() const override { return d_enabled; }
    bool check_topology(int ninputs, int noutputs) override
    {
        return ninputs == noutputs;
    }

    // Asking for one item spares the scheduler's halving of requests, and its launches.
    void forecast(int /*noutput_items*/, gr_vector_int& ninput_items_required) override
    {
        std::fill(ninput_items_required.begin(), ninput_items_required.end(), 1);
    }

private:
    int device_work(int noutput_items,
                    gr_vector_int& ninput_items,
                    gr_vector_const_void_star& input_items,
                    gr_vector_void_star& output_items) override
    {
        const int count = std::min(
            noutput_items, *std::min_element(ninput_items.begin(), ninput_items.end()));
        consume_each(count);
        if (!d_enabled) {
            return 0;
        }
        copy_ports(input_items, output_items, count * d_size, d_stream);
        return count;
    }

    const size_t d_size;
    std::atomic<bool> d_enabled{ true };
};

class head_impl final : public head
{
public:
    head_impl(int size, uint64_t nitems)
        : head("cuda_head", one_port(size), ports(0, 1, size)),
          d_size(size),
          d_length(nitems)
    {
    }

    void reset() override { d_passed = 0; }
    void set_length(uint64_t nitems) override { d_length = nitems; }

    int work(int noutput_items,
             gr_vector_const_void_star& input_items,
             gr_vector_void_star& output_items) override
    {
        const uint64_t length = d_length;
        const uint64_t passed = d_passed;
        if (passed >= length) {
            return WORK_DONE;
        }
        const uint64_t count = std::min<uint64_t>(length - passed, noutput_items);
        copy_ports(input_items, output_items, count * d_size, d_stream);
        d_passed += count;
        return static_cast<int>(count);
    }

private:
    const size_t d_size;
    std::atomic<uint64_t> d_length;
    std::atomic<uint64_t> d_passed{ 0 };
};

class null_sink_impl final : public null_sink
{
public:
    explicit null_sink_impl(int size)
        : null_sink("cuda_null_sink", ports(1, any_number, size), no_ports())
    {
    }

    int work(int noutput_items,
             gr_vector_const_void_star& /*input_items*/,
             gr_vector_void_star& /*output_items*/) override
    {
        return noutput_items;
    }
};

} // namespace

copy::sptr copy::make(size_t itemsize)
{
    return gnuradio::make_block_sptr<copy_impl>(item_size("itemsize", itemsize));
}

head::sptr head::make(size_t sizeof_stream_item, uint64_t nitems)
{
    return gnuradio::make_block_sptr<head_impl>(
        item_size("sizeof_stream_item", sizeof_stream_item), nitems);
}

null_sink::sptr null_sink::make(size_t sizeof_stream_item)
{
    return gnuradio::make_block_sptr<null_sink_impl>(
        item_size("sizeof_stream_item", sizeof_stream_item));
}

} // namespace gr::cuda
