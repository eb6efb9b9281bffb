// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/and_blk.h>
#include <gnuradio/cuda/map_bb.h>
#include <gnuradio/cuda/not_blk.h>
#include <gnuradio/cuda/or_blk.h>
#include <gnuradio/cuda/xor_blk.h>

#include "blocks/pointwise/pointwise_block.h"
#include "dsp/digital/bitwise.h"
#include "runtime/device_table.h"

#include <numeric>

namespace gr::cuda {
namespace {

template <class Interface, class T, class Op>
auto make_bitwise(const std::string& stem, size_t vlen, int most_inputs = any_number)
{
    return make_pointwise<Interface>(typed_name<T, T>(stem),
                                     Op{},
                                     item_size("vlen", vlen, sizeof(T)),
                                     { 1, most_inputs });
}

class map_bb_impl final : public pointwise_block<map_bb, dsp::byte_lookup>
{
public:
    explicit map_bb_impl(const std::vector<int>& map)
        : pointwise_block("map_bb", {}, 1),
          d_map(completed(map)),
          d_table(device_table(d_map))
    {
        d_op.set<const uint8_t*>(&dsp::byte_lookup::table, d_table.data());
    }

    void set_map(const std::vector<int>& map) override
    {
        const std::lock_guard lock(d_map_mutex);
        std::vector<uint8_t> whole = completed(map);
        auto table = device_table(whole);
        d_op.with([&](dsp::byte_lookup& lookup) {
            finish_overlapping_calls();
            std::swap(d_table, table);
            lookup.table = d_table.data();
        });
        d_map = std::move(whole);
    }

    std::vector<int> map() const override
    {
        const std::lock_guard lock(d_map_mutex);
        return { d_map.begin(), d_map.end() };
    }

private:
    static std::vector<uint8_t> completed(const std::vector<int>& map)
    {
        std::vector<uint8_t> whole(dsp::byte_lookup::entries);
        std::iota(whole.begin(), whole.end(), 0);
        std::copy_n(map.begin(), std::min(map.size(), whole.size()), whole.begin());
        return whole;
    }

    mutable std::mutex d_map_mutex;
    std::vector<uint8_t> d_map;
    device_array<uint8_t> d_table;
};

} // namespace

template <class T>
typename not_blk<T>::sptr not_blk<T>::make(size_t vlen)
{
    return make_bitwise<not_blk, T, dsp::complement>("not_", vlen, 1);
}

template <class T>
typename and_blk<T>::sptr and_blk<T>::make(size_t vlen)
{
    return make_bitwise<and_blk, T, dsp::bitwise<dsp::logic::conjunction>>("and_", vlen);
}

template <class T>
typename or_blk<T>::sptr or_blk<T>::make(size_t vlen)
{
    return make_bitwise<or_blk, T, dsp::bitwise<dsp::logic::disjunction>>("or_", vlen);
}

template <class T>
typename xor_blk<T>::sptr xor_blk<T>::make(size_t vlen)
{
    return make_bitwise<xor_blk, T, dsp::bitwise<dsp::logic::exclusion>>("xor_", vlen);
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
