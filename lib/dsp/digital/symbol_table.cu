// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/digital/symbol_table.h"

#include "dsp/pointwise/transform.cuh"

namespace gr::cuda::dsp {
namespace {

template <class Value, class Entry>
struct symbol_entry {
    using input = Value;
    using output = Entry;
    symbol_rows<Entry> table;

    __host__ __device__ Entry in_column(Value value, unsigned column) const
    {
        const auto row = static_cast<unsigned>(value); // a negative one is far too large
        return row < table.rows ? read_only(table.entries + (row * table.width + column))
                                : Entry{};
    }

    __host__ __device__ Entry operator()(Value value) const
    {
        return in_column(value, 0);
    }
};

template <class Value, class Entry>
struct write_symbol_entry {
    symbol_entry<Value, Entry> entry;
    divider width;
    const Value* in;
    Entry* out;

    __host__ __device__ void operator()(unsigned index) const
    {
        const auto [symbol, column] = width.divide(index);
        out[index] = entry.in_column(read_only(in + symbol), column);
    }
};

} // namespace

template <class Value, class Entry>
void look_up_symbols(const symbol_rows<Entry>& table,
                     const Value* in,
                     Entry* out,
                     unsigned count,
                     cudaStream_t stream)
{
    const symbol_entry<Value, Entry> entry{ table };
    if (table.width == 1) {
        transform(entry, in, out, count, stream);
    } else {
        for_each_index<8>(
            write_symbol_entry<Value, Entry>{ entry, divider(table.width), in, out },
            size_t{ count } * table.width,
            stream);
    }
}

template decltype(look_up_symbols<uint8_t, float>) look_up_symbols<uint8_t, float>;
template decltype(look_up_symbols<uint8_t, float2>) look_up_symbols<uint8_t, float2>;
template decltype(look_up_symbols<int16_t, float>) look_up_symbols<int16_t, float>;
template decltype(look_up_symbols<int16_t, float2>) look_up_symbols<int16_t, float2>;
template decltype(look_up_symbols<int32_t, float>) look_up_symbols<int32_t, float>;
template decltype(look_up_symbols<int32_t, float2>) look_up_symbols<int32_t, float2>;

} // namespace gr::cuda::dsp
