// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/binary_slicer_fb.h>
#include <gnuradio/cuda/chunks_to_symbols.h>

#include "blocks/pointwise/pointwise_block.h"
#include "buffer/messages.h"
#include "dsp/digital/symbol_table.h"
#include "dsp/pointwise/conversion.h"
#include "runtime/device_table.h"

#include <list>
#include <map>

namespace gr::cuda {
namespace {

//! The table in use and the last few before it. So a stream whose tags switch among a few
//! modulations neither uploads a table nor waits for the GPU at each packet.
template <class Entry>
class recent_tables
{
public:
    explicit recent_tables(const std::vector<Entry>& entries) { use(entries); }

    const std::vector<Entry>& entries() const { return d_tables.front().entries; }

    dsp::symbol_rows<on_device_t<Entry>> rows(unsigned width) const
    {
        return { d_tables.front().on_device.data(),
                 static_cast<unsigned>(entries().size() / width),
                 width };
    }

    void use(const std::vector<Entry>& entries)
    {
        const auto known =
            std::find_if(d_tables.begin(), d_tables.end(), [&](const table& each) {
                return each.entries == entries;
            });
        if (known != d_tables.end()) {
            d_tables.splice(d_tables.begin(), d_tables, known);
            return;
        }
        within("the length of symbol_table", entries.size(), 0);
        d_tables.push_front({ entries, device_table(to_device(entries)) });
        if (d_tables.size() > most_kept) {
            finish_overlapping_calls();
            d_tables.erase(std::next(d_tables.begin(), most_kept / 2), d_tables.end());
        }
    }

private:
    static constexpr size_t most_kept = 16;

    struct table {
        std::vector<Entry> entries;
        device_array<on_device_t<Entry>> on_device;
    };

    std::list<table> d_tables;
};

template <class In, class Out>
class chunks_to_symbols_impl final : public fixed_rate_block<chunks_to_symbols<In, Out>>
{
    using tables = recent_tables<Out>;
    static constexpr const char* table_key = "set_symbol_table";

public:
    chunks_to_symbols_impl(const std::vector<Out>& symbol_table, unsigned width)
        : fixed_rate_block<chunks_to_symbols<In, Out>>(
              typed_name<In, Out>("cuda_chunks_to_symbols_"),
              ports(1, any_number, sizeof(In)),
              ports(1, any_number, sizeof(Out)),
              width),
          d_tables(tables(symbol_table))
    {
        on_message(*this, table_key, [this](const pmt::pmt_t& message) {
            set_symbol_table(entries_of(message));
        });
    }

    unsigned D() const override { return this->interpolation(); }

    std::vector<Out> symbol_table() const override
    {
        return d_tables.with([](const tables& held) { return held.entries(); });
    }

    void set_symbol_table(const std::vector<Out>& symbol_table) override
    {
        d_tables.with([&](tables& held) { held.use(symbol_table); });
    }

    bool check_topology(int ninputs, int noutputs) override
    {
        return fixed_rate_block<chunks_to_symbols<In, Out>>::check_topology(ninputs,
                                                                            noutputs) &&
               ninputs == noutputs;
    }

    int process(const work_call& call) override
    {
        const int outputs = whole_call(*this, call.room, sizeof(Out));
        const unsigned width = D();
        const unsigned count = outputs / width;
        const uint64_t first = this->nitems_read(0);
        d_tables.with([&](tables& held) {
            cudaStream_t stream = call.overlapping_stream(
                call.inputs.size() * (count * sizeof(In) + outputs * sizeof(Out)));
            unsigned done = 0;
            const auto look_up_to = [&](unsigned end) {
                for (size_t port = 0; port < call.inputs.size() && done < end; ++port) {
                    dsp::look_up_symbols(held.rows(width),
                                         call.in<In>(port) + done,
                                         call.out<on_device_t<Out>>(port) + done * width,
                                         end - done,
                                         stream);
                }
                done = end;
            };
            for (const auto& [offset, entries] :
                 tagged_tables(call.inputs.size(), first, first + count)) {
                if (entries != held.entries()) {
                    look_up_to(offset - first);
                    held.use(entries);
                }
            }
            look_up_to(count);
        });
        return static_cast<int>(count * width);
    }

private:
    static std::vector<Out> entries_of(const pmt::pmt_t& value)
    {
        if constexpr (std::is_same_v<Out, float>) {
            return pmt::f32vector_elements(value);
        } else {
            return pmt::c32vector_elements(value);
        }
    }

    std::multimap<uint64_t, std::vector<Out>>
    tagged_tables(size_t inputs, uint64_t begin, uint64_t end)
    {
        std::multimap<uint64_t, std::vector<Out>> found;
        std::vector<tag_t> tags;
        for (unsigned port = 0; port < inputs; ++port) {
            this->get_tags_in_range(tags, port, begin, end, d_key);
            for (const tag_t& tag : tags) {
                try {
                    found.emplace(tag.offset, entries_of(tag.value));
                } catch (const pmt::wrong_type& cause) {
                    module_log().warn("{} ignores a tag '{}': {}",
                                      this->alias(),
                                      table_key,
                                      cause.what());
                }
            }
        }
        return found;
    }

    const pmt::pmt_t d_key = pmt::mp(table_key);
    mutable guarded<tables> d_tables;
};

} // namespace

template <class In, class Out>
typename chunks_to_symbols<In, Out>::sptr
chunks_to_symbols<In, Out>::make(const std::vector<Out>& symbol_table, unsigned D)
{
    return gnuradio::make_block_sptr<chunks_to_symbols_impl<In, Out>>(
        symbol_table, count_of("D", D, sizeof(Out)));
}

binary_slicer_fb::sptr binary_slicer_fb::make()
{
    return make_pointwise<binary_slicer_fb>("binary_slicer_fb", dsp::sign_decision{}, 1);
}

template class chunks_to_symbols<uint8_t, float>;
template class chunks_to_symbols<uint8_t, gr_complex>;
template class chunks_to_symbols<int16_t, float>;
template class chunks_to_symbols<int16_t, gr_complex>;
template class chunks_to_symbols<int32_t, float>;
template class chunks_to_symbols<int32_t, gr_complex>;

} // namespace gr::cuda
