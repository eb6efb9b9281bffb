// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/copy.h>
#include <gnuradio/cuda/delay.h>
#include <gnuradio/cuda/head.h>
#include <gnuradio/cuda/load.h>
#include <gnuradio/cuda/null_sink.h>
#include <gnuradio/cuda/skiphead.h>

#include "blocks/common/copy_ports.h"
#include "blocks/common/fixed_rate_block.h"
#include "blocks/common/general_block.h"
#include "blocks/common/tag_mover.h"
#include "blocks/common/whole_calls.h"
#include "buffer/fusable.h"
#include "buffer/messages.h"
#include "buffer/ports.h"
#include "dsp/streams/rearrange.h"

#include <algorithm>
#include <atomic>

namespace gr::cuda {
namespace {

class copy_impl final : public general_block<copy>, public fusable
{
public:
    explicit copy_impl(int size)
        : general_block(
              "cuda_copy", ports(1, any_number, size), ports(1, any_number, size)),
          d_size(size)
    {
        on_message(
            *this, "en", [this](auto& message) { d_enabled = pmt::to_bool(message); });
    }

    void set_enabled(bool enable) override { d_enabled = enable; }
    bool enabled() const override { return d_enabled; }
    bool check_topology(int ninputs, int noutputs) override
    {
        return ninputs == noutputs;
    }

private:
    fusion_traits traits_for_fusion() const override
    {
        fusion_traits traits;
        traits.leaves_no_work = "may be told to drop items";
        return traits;
    }

    int least_input() const override { return multiple_of(*this); }

    int process(const work_call& call) override
    {
        const int count = whole_call(*this, std::min(call.room, call.available), 1);
        consume_each(count);
        if (!d_enabled) {
            return 0;
        }
        pass_on(call, count * d_size);
        return count;
    }

    const size_t d_size;
    std::atomic<bool> d_enabled{ true };
};

class load_impl final : public fixed_rate_block<load>
{
public:
    load_impl(unsigned iterations, int size)
        : fixed_rate_block("cuda_load", one_port(size), one_port(size)),
          d_times(std::max(iterations, 1U)),
          d_size(size)
    {
    }

    int process(const work_call& call) override
    {
        dsp::copy_repeatedly(
            call.inputs[0], call.outputs[0], call.room * d_size, d_times, call.stream);
        return call.room;
    }

private:
    const size_t d_times;
    const size_t d_size;
};

class head_impl final : public fixed_rate_block<head>
{
public:
    head_impl(int size, uint64_t nitems)
        : fixed_rate_block("cuda_head", one_port(size), ports(0, 1, size)),
          d_size(size),
          d_length(nitems)
    {
    }

    void reset() override { d_passed = 0; }
    void set_length(uint64_t nitems) override { d_length = nitems; }

    int process(const work_call& call) override
    {
        const uint64_t length = d_length;
        const uint64_t passed = d_passed;
        if (passed >= length) {
            return WORK_DONE;
        }
        const uint64_t count = std::min<uint64_t>(length - passed, call.room);
        copy_ports(call.inputs, call.outputs, count * d_size, call.stream);
        d_passed += count;
        return static_cast<int>(count);
    }

private:
    const size_t d_size;
    std::atomic<uint64_t> d_length;
    std::atomic<uint64_t> d_passed{ 0 };
};

class skiphead_impl final : public general_block<skiphead>
{
public:
    skiphead_impl(int size, uint64_t nitems_to_skip)
        : general_block("cuda_skiphead", one_port(size), one_port(size)),
          d_size(size),
          d_to_skip(nitems_to_skip)
    {
    }

private:
    int least_input() const override { return d_to_skip > 0 ? 1 : multiple_of(*this); }

    int process(const work_call& call) override
    {
        const auto skipped =
            static_cast<int>(std::min<uint64_t>(d_to_skip, call.available));
        const int count =
            whole_call(*this, std::min(call.room, call.available - skipped), 1);
        copy_ports(
            call.inputs, call.outputs, count * d_size, call.stream, skipped * d_size);
        d_tags.move(
            0, count, [](int64_t item) { return item; }, skipped);
        d_to_skip -= skipped;
        consume_each(skipped + count);
        return count;
    }

    const size_t d_size;
    uint64_t d_to_skip;
    tag_mover d_tags{ *this };
};

// The history gives the first zeros, and makes the input as deep as a parallel path
// needs.
class delay_impl final : public general_block<delay>
{
public:
    delay_impl(int size, int items)
        : general_block(
              "cuda_delay", ports(1, any_number, size), ports(1, any_number, size)),
          d_size(size),
          d_wanted(checked("delay", items))
    {
        plan_for(items);
        on_message(*this, "dly", [this](auto& message) {
            d_wanted = checked("dly", pmt::to_long(value_of(message, "dly")));
        });
    }

    int dly() const override { return d_wanted; }
    void set_dly(int d) override
    {
        d_wanted = checked("d", d);
        if_idle([&] { plan_for(d); });
    }
    bool check_topology(int ninputs, int noutputs) override
    {
        return ninputs == noutputs;
    }

private:
    static int checked(const char* argument, int64_t items)
    {
        return static_cast<int>(within(argument, items, 0, INT_MAX / 4));
    }

    void plan_for(int items)
    {
        set_history(items + 1);
        declare_sample_delay(items);
        d_declared = items;
    }

    void begin_run(int leading_zeros) override
    {
        d_leading_zeros = d_applied = leading_zeros;
        // A reader that unlock() makes for a rewired input comes without the delay.
        for (int port = 0; port < detail()->ninputs(); ++port) {
            const buffer_reader_sptr input = detail()->input(port);
            const gr::thread::scoped_lock lock(*input->mutex());
            input->declare_sample_delay(sample_delay(port));
        }
    }

    int process(const work_call& call) override
    {
        const int wanted = d_wanted;
        set_history(wanted + 1);
        if (wanted > d_applied) {
            const int zeros = std::min(call.room, wanted - d_applied);
            for (void* output : call.outputs) {
                active_backend().zero(output, zeros * d_size, call.stream);
            }
            d_applied += zeros;
            return zeros;
        }
        const int dropped = std::min(call.available, d_applied - wanted);
        const int count = std::min(call.room, call.available - dropped);
        copy_ports(
            call.inputs, call.outputs, count * d_size, call.stream, dropped * d_size);
        d_tags.move(
            0,
            count,
            [](int64_t item) { return item; },
            dropped - d_leading_zeros + d_declared);
        d_applied -= dropped;
        consume_each(dropped + count);
        return count;
    }

    const size_t d_size;
    std::atomic<int> d_wanted;
    int d_applied = 0;
    int d_leading_zeros = 0;
    int d_declared = 0; //!< by which the input moves its tags
    tag_mover d_tags{ *this };
};

class null_sink_impl final : public fixed_rate_block<null_sink>
{
public:
    explicit null_sink_impl(int size)
        : fixed_rate_block("cuda_null_sink", ports(1, any_number, size), no_ports())
    {
    }

    int process(const work_call& call) override { return call.room; }
};

} // namespace

copy::sptr copy::make(size_t itemsize)
{
    return gnuradio::make_block_sptr<copy_impl>(item_size("itemsize", itemsize));
}

load::sptr load::make(size_t iterations, size_t itemsize, bool /*use_cb*/)
{
    return gnuradio::make_block_sptr<load_impl>(
        within("iterations", static_cast<int64_t>(iterations), 0),
        item_size("itemsize", itemsize));
}

head::sptr head::make(size_t sizeof_stream_item, uint64_t nitems)
{
    return gnuradio::make_block_sptr<head_impl>(
        item_size("sizeof_stream_item", sizeof_stream_item), nitems);
}

skiphead::sptr skiphead::make(size_t itemsize, uint64_t nitems_to_skip)
{
    return gnuradio::make_block_sptr<skiphead_impl>(item_size("itemsize", itemsize),
                                                    nitems_to_skip);
}

delay::sptr delay::make(size_t itemsize, int delay)
{
    return gnuradio::make_block_sptr<delay_impl>(item_size("itemsize", itemsize), delay);
}

null_sink::sptr null_sink::make(size_t sizeof_stream_item)
{
    return gnuradio::make_block_sptr<null_sink_impl>(
        item_size("sizeof_stream_item", sizeof_stream_item));
}

} // namespace gr::cuda
