// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/stream_to_tagged_stream.h>
#include <gnuradio/cuda/tag_gate.h>
#include <gnuradio/cuda/tagged_stream_multiply_length.h>

#include "blocks/common/copy_ports.h"
#include "blocks/common/fixed_rate_block.h"
#include "blocks/common/guarded.h"
#include "buffer/messages.h"
#include "buffer/ports.h"

#include <atomic>

namespace gr::cuda {
namespace {

//! A block that copies its items, and works only on their tags.
template <class Interface>
class tagging_block : public fixed_rate_block<Interface>
{
public:
    int process(const work_call& call) final
    {
        copy_ports(call.inputs, call.outputs, call.room * d_size, call.stream);
        write_tags(call.first_output, call.first_output + call.room);
        return call.room;
    }

protected:
    tagging_block(const std::string& name, int size)
        : fixed_rate_block<Interface>(name, one_port(size), one_port(size)), d_size(size)
    {
    }

    //! For the items from \p begin to \p end.
    virtual void write_tags(uint64_t begin, uint64_t end) = 0;

    //! Passes on each tag for which \p edit, which may change it, returns true.
    template <class Edit>
    void pass_tags(uint64_t begin, uint64_t end, const Edit& edit)
    {
        this->get_tags_in_range(d_tags, 0, begin, end);
        for (tag_t& tag : d_tags) {
            if (edit(tag)) {
                this->add_item_tag(0, tag);
            }
        }
    }

private:
    const size_t d_size;
    std::vector<tag_t> d_tags;
};

class stream_to_tagged_stream_impl final : public tagging_block<stream_to_tagged_stream>
{
public:
    stream_to_tagged_stream_impl(int size, unsigned packet_len, const std::string& key)
        : tagging_block("cuda_stream_to_tagged_stream", size),
          d_key(pmt::mp(key)),
          d_spacing(checked(packet_len)),
          d_length(packet_len)
    {
    }

    void set_packet_len(unsigned packet_len) override { d_spacing = checked(packet_len); }
    void set_packet_len_pmt(unsigned packet_len) override { d_length = packet_len; }

private:
    static unsigned checked(unsigned packet_len)
    {
        return within("packet_len", packet_len, 1, UINT_MAX);
    }

    void on_start() override { d_next = 0; }

    void write_tags(uint64_t /*begin*/, uint64_t end) override
    {
        const unsigned spacing = d_spacing;
        tag_t tag;
        tag.key = d_key;
        tag.value = pmt::from_long(d_length);
        for (; d_next < end; d_next += spacing) {
            tag.offset = d_next;
            add_item_tag(0, tag);
        }
    }

    const pmt::pmt_t d_key;
    std::atomic<unsigned> d_spacing;
    std::atomic<unsigned> d_length;
    uint64_t d_next = 0;
};

class multiply_length_impl final : public tagging_block<tagged_stream_multiply_length>
{
public:
    multiply_length_impl(int size, const std::string& key, double scalar)
        : tagging_block("cuda_tagged_stream_multiply_length", size),
          d_key(pmt::mp(key)),
          d_scalar(finite_value("scalar", scalar))
    {
        set_tag_propagation_policy(TPP_DONT);
        on_message(*this, "set_scalar", [this](const pmt::pmt_t& message) {
            set_scalar(pmt::to_double(value_of(message, "scalar")));
        });
    }

    void set_scalar(double scalar) override { d_scalar = finite_value("scalar", scalar); }

private:
    void write_tags(uint64_t begin, uint64_t end) override
    {
        const double scalar = d_scalar;
        pass_tags(begin, end, [&](tag_t& tag) {
            if (tag.key == d_key) {
                constexpr double longest = 0x1p62;
                const double length =
                    static_cast<double>(pmt::to_long(tag.value)) * scalar;
                tag.value = pmt::from_long(
                    static_cast<long>(std::clamp(length, -longest, longest)));
            }
            return true;
        });
    }

    const pmt::pmt_t d_key;
    std::atomic<double> d_scalar;
};

class tag_gate_impl final : public tagging_block<tag_gate>
{
public:
    tag_gate_impl(int size, bool propagates)
        : tagging_block("cuda_tag_gate", size), d_propagates(propagates)
    {
        set_tag_propagation_policy(TPP_DONT);
    }

    void set_propagation(bool propagate_tags) override { d_propagates = propagate_tags; }

    void set_single_key(const std::string& single_key) override
    {
        d_key.with([&](std::string& key) { key = single_key; });
    }

    std::string single_key() const override { return d_key.get(); }

private:
    void write_tags(uint64_t begin, uint64_t end) override
    {
        const bool propagates = d_propagates;
        if (const std::string key = d_key.get(); propagates || !key.empty()) {
            const pmt::pmt_t dropped = pmt::mp(key);
            pass_tags(begin, end, [&](const tag_t& tag) {
                return propagates || tag.key != dropped;
            });
        }
    }

    std::atomic<bool> d_propagates;
    guarded<std::string> d_key{ "" };
};

} // namespace

stream_to_tagged_stream::sptr stream_to_tagged_stream::make(
    size_t itemsize, unsigned vlen, unsigned packet_len, const std::string& len_tag_key)
{
    return gnuradio::make_block_sptr<stream_to_tagged_stream_impl>(
        item_size("vlen", vlen, item_size("itemsize", itemsize)),
        packet_len,
        len_tag_key);
}

tagged_stream_multiply_length::sptr tagged_stream_multiply_length::make(
    size_t itemsize, const std::string& lengthtagname, double scalar)
{
    return gnuradio::make_block_sptr<multiply_length_impl>(
        item_size("itemsize", itemsize), lengthtagname, scalar);
}

tag_gate::sptr tag_gate::make(size_t item_size, bool propagate_tags)
{
    return gnuradio::make_block_sptr<tag_gate_impl>(
        cuda::item_size("item_size", item_size), propagate_tags);
}

} // namespace gr::cuda
