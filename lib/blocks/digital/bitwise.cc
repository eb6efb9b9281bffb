// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/and_blk.h>
#include <gnuradio/cuda/map_bb.h>
#include <gnuradio/cuda/not_blk.h>
#include <gnuradio/cuda/or_blk.h>
#include <gnuradio/cuda/xor_blk.h>

#include "blocks/common/fixed_rate_block.h"
#include "blocks/common/guarded.h"
#include "buffer/ports.h"
#include "dsp/digital/bitwise.h"
#include "runtime/device_table.h"

#include <numeric>

namespace gr::cuda {
namespace {

template <class Interface>
class bitwise_impl final : public fixed_rate_block<Interface>
{
public:
    bitwise_impl(const std::string& name, dsp::logic operation, int size)
        : fixed_rate_block<Interface>(
              "cuda_" + name,
              ports(1, operation == dsp::logic::complement ? 1 : any_number, size),
              one_port(size)),
          d_operation(operation),
          d_size(size)
    {
    }

    int process(const work_call& call) override
    {
        const int items = whole_call(*this, call.room, d_size);
        const size_t bytes = items * d_size;
        dsp::combine_bits(d_operation,
                          list_of(call.inputs),
                          call.out<uint8_t>(),
                          bytes,
                          call.overlapping_stream(bytes * (call.inputs.size() + 1)));
        return items;
    }

private:
    const dsp::logic d_operation;
    const size_t d_size;
};

template <class Interface, class T>
auto make_bitwise(const std::string& stem, dsp::logic operation, size_t vlen)
{
    return gnuradio::make_block_sptr<bitwise_impl<Interface>>(
        typed_name<T, T>(stem), operation, item_size("vlen", vlen, sizeof(T)));
}

class map_bb_impl final : public fixed_rate_block<map_bb>
{
public:
    explicit map_bb_impl(const std::vector<int>& map)
        : fixed_rate_block("cuda_map_bb", one_port(1), one_port(1)),
          d_table(table_of(map))
    {
    }

    void set_map(const std::vector<int>& map) override
    {
        byte_table wanted = table_of(map);
        d_table.with([&](byte_table& now) {
            finish_overlapping_calls();
            std::swap(now, wanted);
        });
    }

    std::vector<int> map() const override
    {
        const std::vector<uint8_t> values = d_table.get(&byte_table::values);
        return { values.begin(), values.end() };
    }

    int process(const work_call& call) override
    {
        const int count = whole_call(*this, call.room, 1);
        d_table.with([&](const byte_table& table) {
            dsp::look_up_bytes(table.on_device.data(),
                               call.in<uint8_t>(),
                               call.out<uint8_t>(),
                               count,
                               call.overlapping_stream(size_t{ 2 } * count));
        });
        return count;
    }

private:
    struct byte_table {
        std::vector<uint8_t> values;
        device_array<uint8_t> on_device;
    };

    static byte_table table_of(const std::vector<int>& map)
    {
        std::vector<uint8_t> values(UINT8_MAX + 1);
        std::iota(values.begin(), values.end(), 0);
        std::copy_n(map.begin(), std::min(map.size(), values.size()), values.begin());
        return { values, device_table(values) };
    }

    guarded<byte_table> d_table;
};

} // namespace

template <class T>
typename not_blk<T>::sptr not_blk<T>::make(size_t vlen)
{
    return make_bitwise<not_blk, T>("not_", dsp::logic::complement, vlen);
}

template <class T>
typename and_blk<T>::sptr and_blk<T>::make(size_t vlen)
{
    return make_bitwise<and_blk, T>("and_", dsp::logic::conjunction, vlen);
}

template <class T>
typename or_blk<T>::sptr or_blk<T>::make(size_t vlen)
{
    return make_bitwise<or_blk, T>("or_", dsp::logic::disjunction, vlen);
}

template <class T>
typename xor_blk<T>::sptr xor_blk<T>::make(size_t vlen)
{
    return make_bitwise<xor_blk, T>("xor_", dsp::logic::exclusion, vlen);
}

map_bb::sptr map_bb::make(const std::vector<int>& map)
{
    return gnuradio::make_block_sptr<map_bb_impl>(map);
}

template class not_blk<uint8_t>;
template class not_blk<int16_t>;
template class not_blk<int32_t>;
template class and_blk<uint8_t>;
template class and_blk<int16_t>;
template class and_blk<int32_t>;
template class or_blk<uint8_t>;
template class or_blk<int16_t>;
template class or_blk<int32_t>;
template class xor_blk<uint8_t>;
template class xor_blk<int16_t>;
template class xor_blk<int32_t>;

} // namespace gr::cuda
