// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/selector.h>

#include "blocks/common/guarded.h"
#include "blocks/common/whole_calls.h"
#include "buffer/messages.h"
#include "buffer/ports.h"
#include "buffer/wake.h"
#include "runtime/backend_api.h"

#include <gnuradio/buffer.h>
#include <gnuradio/buffer_reader.h>

#include <set>

namespace gr::cuda {
namespace {

//! A quarter of a stock buffer. An input that holds less cannot have stopped its writer.
constexpr size_t harmless_backlog_bytes = 16384;

//! The blocks that streams join to \p first, up or down, other than through \p barrier.
std::set<gr::block*> joined_to(gr::block* first, gr::block* barrier)
{
    std::set<gr::block*> found{ barrier };
    for (std::vector<gr::block*> next(1, first); !next.empty();) {
        gr::block* const block = next.back();
        next.pop_back();
        if (!found.insert(block).second) {
            continue;
        }
        const block_detail_sptr detail = block->detail();
        for (int port = 0; port < detail->ninputs(); ++port) {
            next.push_back(detail->input(port)->buffer()->link().get());
        }
        for (int port = 0; port < detail->noutputs(); ++port) {
            const buffer_sptr output = detail->output(port);
            for (size_t reader = 0; reader < output->nreaders(); ++reader) {
                const block_sptr owner = output->reader(reader)->link();
                next.push_back(owner->detail() ? owner.get() : barrier);
            }
        }
    }
    return found;
}

/*
 * An idle input is dropped at the pace of the chosen one, which keeps streams of one rate
 * in step, and keeps a free-running source from spinning. But where the two are joined
 * upstream, a faster idle one would fill its edge and stop both. So while the chosen
 * input is short, a joined one is dropped whole.
 */
class selector_impl final : public selector
{
public:
    selector_impl(int size, unsigned input, unsigned output)
        : selector(
              "cuda_selector", ports(1, any_number, size), ports(1, any_number, size)),
          d_size(size),
          d_choice({ within("input_index", input, 0), within("output_index", output, 0) })
    {
        set_tag_propagation_policy(TPP_CUSTOM);
        on_message(*this, "en", [this](const pmt::pmt_t& message) {
            set_enabled(pmt::to_bool(value_of(message, "en")));
        });
        on_message(*this, "iindex", [this](const pmt::pmt_t& message) {
            set_input_index(
                within("iindex", pmt::to_long(value_of(message, "iindex")), 0));
        });
        on_message(*this, "oindex", [this](const pmt::pmt_t& message) {
            set_output_index(
                within("oindex", pmt::to_long(value_of(message, "oindex")), 0));
        });
    }

    void set_enabled(bool enable) override { d_choice.set(&choice::is_enabled, enable); }
    bool enabled() const override { return d_choice.get().is_enabled; }
    int input_index() const override { return static_cast<int>(d_choice.get().input); }
    int output_index() const override { return static_cast<int>(d_choice.get().output); }

    void set_input_index(unsigned input_index) override
    {
        d_choice.with([&](choice& now) {
            now.input = within("input_index", input_index, 0, now.inputs - 1);
            if (now.running) { // it may be waiting for the old input
                wake_for_input(*now.running);
            }
        });
    }

    void set_output_index(unsigned output_index) override
    {
        d_choice.with([&](choice& now) {
            now.output = within("output_index", output_index, 0, now.outputs - 1);
        });
    }

    bool check_topology(int ninputs, int noutputs) override
    {
        d_choice.with([&](choice& now) {
            within("input_index", now.input, 0, ninputs - 1);
            within("output_index", now.output, 0, noutputs - 1);
            now.inputs = ninputs;
            now.outputs = noutputs;
        });
        return true;
    }

    void forecast(int /*noutput_items*/, gr_vector_int& needed) override
    {
        if (const unsigned chosen = d_choice.get(&choice::input);
            d_inputs.empty() || chosen != d_chosen) {
            turn_to(chosen);
        }
        std::fill(needed.begin(), needed.end(), 0);
        for (unsigned port = 0; port < needed.size(); ++port) {
            if (port != d_chosen && surplus_of(port, unread_of(port), true) > 0) {
                // A chosen input that has ended must still end the block.
                needed[d_chosen] = has_ended(d_chosen) ? multiple_of(*this) : 0;
                return;
            }
        }
        needed[d_chosen] = multiple_of(*this);
    }

private:
    struct choice {
        unsigned input;
        unsigned output;
        bool is_enabled = true;
        int inputs = INT_MAX; //!< until they are known
        int outputs = INT_MAX;
        block_detail* running = nullptr;
    };

    struct idle_input {
        bool is_joined;            //!< to the chosen one
        int64_t owed;              //!< items by which it is behind the chosen one
        bool has_followed = false; //!< it has given items beside the chosen one
    };

    void on_start() override
    {
        d_inputs.clear();
        d_choice.set(&choice::running, detail().get());
    }

    void on_stop() override { d_choice.set<block_detail*>(&choice::running, nullptr); }

    void turn_to(unsigned chosen)
    {
        const auto writer_of = [this](unsigned port) {
            return detail()->input(port)->buffer()->link().get();
        };
        const std::set<gr::block*> joined = joined_to(writer_of(chosen), this);
        d_inputs.resize(detail()->ninputs());
        for (unsigned port = 0; port < d_inputs.size(); ++port) {
            d_inputs[port] = { joined.count(writer_of(port)) > 0, 0 };
        }
        d_chosen = chosen;
    }

    int64_t unread_of(unsigned port) const
    {
        const buffer_reader_sptr input = detail()->input(port);
        const gr::thread::scoped_lock lock(*input->mutex());
        return static_cast<int64_t>(input->buffer()->nitems_written() -
                                    input->nitems_read());
    }

    bool has_ended(unsigned port) const
    {
        const buffer_reader_sptr input = detail()->input(port);
        const gr::thread::scoped_lock lock(*input->mutex());
        return input->done();
    }

    //! How many of an idle input's \p unread items to drop.
    int64_t surplus_of(unsigned port, int64_t unread, bool is_starved) const
    {
        const idle_input& idle = d_inputs[port];
        if (is_starved && !idle.is_joined && !idle.has_followed) {
            return 0; // no stream that lags, but a burst that a switch may ask for
        }
        const bool may_stop_both =
            is_starved && idle.is_joined && unread * d_size >= harmless_backlog_bytes;
        return may_stop_both ? unread : std::clamp<int64_t>(idle.owed, 0, unread);
    }

    int device_work(int room,
                    gr_vector_int& available,
                    gr_vector_const_void_star& inputs,
                    gr_vector_void_star& outputs) override
    {
        const choice now = d_choice.get();
        if (now.input != d_chosen) {
            turn_to(now.input);
        }
        const int count = whole_call(
            *this, std::min(std::max(room, multiple_of(*this)), available[d_chosen]), 1);
        if (now.is_enabled && count > 0) {
            active_backend().copy(outputs[now.output],
                                  inputs[d_chosen],
                                  count * d_size,
                                  cudaMemcpyDeviceToDevice,
                                  d_stream);
            move_tags(now.output, count);
            produce(static_cast<int>(now.output), count);
        }
        for (unsigned port = 0; port < inputs.size(); ++port) {
            d_inputs[port].owed += count;
            const int64_t taken =
                port == d_chosen ? count : surplus_of(port, available[port], count == 0);
            d_inputs[port].owed -= taken;
            d_inputs[port].has_followed |= taken > 0;
            consume(static_cast<int>(port), static_cast<int>(taken));
        }
        return WORK_CALLED_PRODUCE;
    }

    void move_tags(unsigned output, int count)
    {
        if (tag_propagation_policy() == TPP_CUSTOM) {
            get_tags_in_window(d_tags, d_chosen, 0, count);
            for (tag_t& tag : d_tags) {
                tag.offset += nitems_written(output) - nitems_read(d_chosen);
                add_item_tag(output, tag);
            }
        }
    }

    const size_t d_size;
    guarded<choice> d_choice;
    unsigned d_chosen = 0; //!< the input that d_inputs refers to
    std::vector<idle_input> d_inputs;
    std::vector<tag_t> d_tags;
};

} // namespace

selector::sptr
selector::make(size_t itemsize, unsigned input_index, unsigned output_index)
{
    return gnuradio::make_block_sptr<selector_impl>(
        item_size("itemsize", itemsize), input_index, output_index);
}

} // namespace gr::cuda
