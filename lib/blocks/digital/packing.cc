// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/pack_k_bits_bb.h>
#include <gnuradio/cuda/packed_to_unpacked.h>
#include <gnuradio/cuda/repack_bits_bb.h>
#include <gnuradio/cuda/unpack_k_bits_bb.h>
#include <gnuradio/cuda/unpacked_to_packed.h>

#include "blocks/common/fixed_rate_block.h"
#include "blocks/common/guarded.h"
#include "blocks/common/packet_block.h"
#include "blocks/common/tag_mover.h"
#include "dsp/digital/regroup_bits.h"

#include <numeric>

namespace gr::cuda {
namespace {

bool is_msb_first(endianness_t endianness)
{
    require(endianness == GR_MSB_FIRST || endianness == GR_LSB_FIRST,
            "endianness must be GR_MSB_FIRST or GR_LSB_FIRST");
    return endianness == GR_MSB_FIRST;
}

//! For whole_call(): it keeps a call below 2^30 bits.
size_t weight_of(const dsp::regrouping& how) { return 2 * how.to.bits; }

//! One side has single bits, and the other has k.
template <class Interface>
class k_bits_impl final : public fixed_rate_block<Interface>
{
    static constexpr bool packs = std::is_same_v<Interface, pack_k_bits_bb>;

public:
    k_bits_impl(const std::string& name, unsigned k)
        : fixed_rate_block<Interface>(name, one_port(1), one_port(1), k),
          d_how{ { packs ? 1 : k, true }, { packs ? k : 1, true }, 1 }
    {
    }

    int process(const work_call& call) override
    {
        const int count = whole_call(*this, call.room, weight_of(d_how));
        const unsigned inputs = count * d_how.to.bits / d_how.from.bits;
        dsp::regroup_bits(d_how,
                          call.inputs[0],
                          inputs,
                          call.outputs[0],
                          count,
                          call.overlapping_stream(inputs + count));
        d_tags.move(0, inputs, [&](int64_t item) {
            return item * d_how.from.bits / d_how.to.bits;
        });
        return count;
    }

private:
    const dsp::regrouping d_how;
    tag_mover d_tags{ *this };
};

template <class Interface>
class bit_regrouping_block : public packet_block<Interface>
{
public:
    //! If it \p pads, zeros fill the last output of a packet.
    bit_regrouping_block(const std::string& name,
                         const dsp::regrouping& how,
                         int most_ports = any_number,
                         const std::string& length_key = "",
                         bool pads = false)
        : packet_block<Interface>("cuda_" + name,
                                  ports(1, most_ports, how.item_size),
                                  ports(1, most_ports, how.item_size),
                                  length_key),
          d_pads(pads)
    {
        adopt(how);
    }

    bool check_topology(int ninputs, int noutputs) override
    {
        return ninputs == noutputs;
    }

protected:
    void adopt(const dsp::regrouping& how)
    {
        d_how = how;
        this->set_relative_rate(how.from.bits, how.to.bits);
    }

    dsp::regrouping d_how{};

private:
    int64_t outputs_from(const packet& whole, int64_t inputs) const override
    {
        const unsigned padding = d_pads && inputs == whole.length ? d_how.to.bits - 1 : 0;
        return (inputs * d_how.from.bits + padding) / d_how.to.bits;
    }

    int64_t input_at(const packet& /*whole*/, int64_t output) const override
    {
        return output * d_how.to.bits / d_how.from.bits;
    }

    int64_t place_of(const packet& /*whole*/, int64_t input) const override
    {
        return (2 * input * d_how.from.bits + d_how.to.bits) / (2 * d_how.to.bits);
    }

    size_t output_weight() const override { return weight_of(d_how); }

    void queue(const work_call& call,
               const std::vector<packet_part>& parts,
               int outputs) override
    {
        d_spans.clear();
        for (const packet_part& part : parts) {
            const int64_t first_bit =
                part.whole.made * d_how.to.bits - part.whole.consumed * d_how.from.bits;
            const int64_t read = dsp::divide_up<int64_t>(
                first_bit + int64_t{ part.outputs } * d_how.to.bits, d_how.from.bits);
            d_spans.push_back(
                { static_cast<unsigned>(part.first_output),
                  static_cast<unsigned>(part.first_input),
                  static_cast<unsigned>(std::min<int64_t>(read, part.inputs)),
                  static_cast<unsigned>(first_bit) });
        }
        const size_t bytes = size_t{ d_spans[0].inputs + outputs } * d_how.item_size;
        cudaStream_t stream =
            parts.size() == 1 ? call.overlapping_stream(bytes) : call.stream;
        const auto spans = d_table.upload(d_spans, stream);
        for (size_t port = 0; port < call.inputs.size(); ++port) {
            dsp::regroup_bits(
                d_how, spans, call.inputs[port], call.outputs[port], outputs, stream);
        }
    }

    const bool d_pads;
    std::vector<dsp::bit_span> d_spans;
    dsp::span_table<dsp::bit_span> d_table;
};

class repack_bits_bb_impl final : public bit_regrouping_block<repack_bits_bb>
{
public:
    repack_bits_bb_impl(const dsp::regrouping& how,
                        const std::string& length_key,
                        bool pads)
        : bit_regrouping_block("repack_bits_bb", how, 1, length_key, pads), d_wanted(how)
    {
    }

    static dsp::regrouping regrouping_of(int k, int l, bool msb_first)
    {
        return { { within("k", k, 1, 8), msb_first },
                 { within("l", l, 1, 8), msb_first },
                 1 };
    }

    void set_k_and_l(int k, int l) override
    {
        d_wanted.with([&](dsp::regrouping& wanted) {
            wanted = regrouping_of(k, l, wanted.from.is_msb_first);
        });
        if_idle([this] { adopt(d_wanted.get()); });
    }

private:
    int process(const work_call& call) override
    {
        const dsp::regrouping wanted = d_wanted.get();
        const unsigned k = d_how.from.bits;
        const unsigned l = d_how.to.bits;
        if ((wanted.from.bits != k || wanted.to.bits != l) &&
            d_cursor.seek_boundary(l / std::gcd(k, l))) {
            adopt(wanted);
        }
        return bit_regrouping_block::process(call);
    }

    guarded<dsp::regrouping> d_wanted;
};

template <class Interface, class T>
auto make_chunking(const std::string& stem,
                   bool packs,
                   unsigned bits_per_chunk,
                   endianness_t endianness)
{
    const dsp::bit_format full{ 8 * sizeof(T), is_msb_first(endianness) };
    const dsp::bit_format loose{ within("bits_per_chunk", bits_per_chunk, 1, full.bits),
                                 true };
    return gnuradio::make_block_sptr<bit_regrouping_block<Interface>>(
        typed_name<T, T>(stem),
        dsp::regrouping{ packs ? loose : full, packs ? full : loose, sizeof(T) });
}

} // namespace

unpack_k_bits_bb::sptr unpack_k_bits_bb::make(unsigned k)
{
    return gnuradio::make_block_sptr<k_bits_impl<unpack_k_bits_bb>>(
        "cuda_unpack_k_bits_bb", within("k", k, 1, 32));
}

pack_k_bits_bb::sptr pack_k_bits_bb::make(unsigned k)
{
    return gnuradio::make_block_sptr<k_bits_impl<pack_k_bits_bb>>("cuda_pack_k_bits_bb",
                                                                  within("k", k, 1, 32));
}

repack_bits_bb::sptr repack_bits_bb::make(int k,
                                          int l,
                                          const std::string& tsb_tag_key,
                                          bool align_output,
                                          endianness_t endianness)
{
    return gnuradio::make_block_sptr<repack_bits_bb_impl>(
        repack_bits_bb_impl::regrouping_of(k, l, is_msb_first(endianness)),
        tsb_tag_key,
        !align_output);
}

template <class T>
typename packed_to_unpacked<T>::sptr packed_to_unpacked<T>::make(unsigned bits_per_chunk,
                                                                 endianness_t endianness)
{
    return make_chunking<packed_to_unpacked, T>(
        "packed_to_unpacked_", false, bits_per_chunk, endianness);
}

template <class T>
typename unpacked_to_packed<T>::sptr unpacked_to_packed<T>::make(unsigned bits_per_chunk,
                                                                 endianness_t endianness)
{
    return make_chunking<unpacked_to_packed, T>(
        "unpacked_to_packed_", true, bits_per_chunk, endianness);
}

template class packed_to_unpacked<uint8_t>;
template class packed_to_unpacked<int16_t>;
template class packed_to_unpacked<int32_t>;
template class unpacked_to_packed<uint8_t>;
template class unpacked_to_packed<int16_t>;
template class unpacked_to_packed<int32_t>;

} // namespace gr::cuda
