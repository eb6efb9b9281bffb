// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/expression.h>

#include "blocks/common/fixed_rate_block.h"
#include "blocks/common/guarded.h"
#include "blocks/common/values.h"
#include "blocks/common/whole_calls.h"
#include "buffer/fusable.h"
#include "buffer/fused_block.h"
#include "buffer/messages.h"
#include "buffer/ports.h"
#include "dsp/formula/formula_kernel.h"

#include <numeric>

namespace gr::cuda {
namespace {

// expression::type and dsp::sample_type are in the same order.
dsp::formula formula_of(const std::string& text,
                        const std::vector<expression::type>& in_types,
                        expression::type out_type,
                        const expression::numbers& parameters)
{
    dsp::formula made{ text, {}, static_cast<dsp::sample_type>(out_type), {} };
    for (const auto type : in_types) {
        made.inputs.push_back(static_cast<dsp::sample_type>(type));
    }
    for (const auto& [name, number] : parameters) {
        made.parameters.push_back({ name, number.is_complex });
    }
    return made;
}

io_signature::sptr typed_ports(const std::vector<dsp::sample_type>& types, size_t vlen)
{
    std::vector<int> sizes(types.size());
    std::transform(types.begin(), types.end(), sizes.begin(), [&](auto type) {
        return item_size("vlen", vlen, dsp::size_of(type));
    });
    const auto count = static_cast<int>(types.size());
    return count == 0 ? no_ports() : io_signature::makev(count, count, sizes);
}

expression::numbers changes_in(const pmt::pmt_t& message)
{
    expression::numbers changes;
    const bool is_one_pair = pmt::is_pair(message) && pmt::is_symbol(pmt::car(message));
    for (auto rest = is_one_pair ? pmt::list1(message) : message; !pmt::is_null(rest);
         rest = pmt::cdr(rest)) {
        const auto value = pmt::cdar(rest);
        changes.emplace(pmt::symbol_to_string(pmt::caar(rest)),
                        pmt::is_uint64(value)
                            ? gr_complex(static_cast<float>(pmt::to_uint64(value)))
                            : gr_complex(pmt::to_complex(value)));
    }
    return changes;
}

class expression_impl final : public fixed_rate_block<expression>, public fusable
{
public:
    expression_impl(const dsp::formula& formula, numbers parameters, size_t vlen)
        : fixed_rate_block("cuda_expression",
                           typed_ports(formula.inputs, vlen),
                           typed_ports({ formula.output }, vlen)),
          d_kind(dsp::kind_of(formula)),
          d_parameters(std::move(parameters)),
          d_vlen(vlen),
          d_out_size(vlen * dsp::size_of(formula.output))
    {
        const std::vector<int> sizes = input_signature()->sizeof_stream_items();
        d_item_bytes = std::accumulate(sizes.begin(), sizes.end(), d_out_size);
        on_message(
            *this, "set", [this](auto& message) { set_parameters(changes_in(message)); });
    }

    void set_parameters(const numbers& changes) override
    {
        d_parameters.with([&](numbers& present) {
            numbers changed = present;
            for (const auto& [name, given] : changes) {
                const auto found = changed.find(name);
                require(found != changed.end(), "there is no parameter '" + name + "'");
                require(found->second.is_complex || given.value.imag() == 0,
                        "'" + name + "' is real, as its first value was");
                found->second.value = given.value;
            }
            present = changed;
        });
    }

    numbers parameters() const override { return d_parameters.get(); }

    fusion_traits traits_for_fusion() const override
    {
        return fusion_traits::of(*d_kind);
    }

    int process(const work_call& call) override
    {
        std::vector<float2> values;
        d_parameters.with([&](const numbers& present) {
            for (const auto& [name, each] : present) {
                values.push_back(to_device(each.value));
            }
        });
        const int items = whole_call(*this, call.room, d_out_size);
        values.emplace_back();
        if (fused_block* chain = call.fusion()) {
            chain->apply(call, { d_kind, values.data(), nullptr, 1 }, 0, items * d_vlen);
        } else {
            d_kind->apply(values.data(),
                          list_of(call.inputs),
                          call.outputs[0],
                          items * d_vlen,
                          call.overlapping_stream(items * d_item_bytes),
                          {});
        }
        return items;
    }

private:
    const std::shared_ptr<const dsp::pointwise_kind> d_kind;
    guarded<numbers> d_parameters;
    const size_t d_vlen;
    const size_t d_out_size;
    size_t d_item_bytes = 0; //!< on all ports
};

} // namespace

expression::sptr expression::make(const std::string& formula,
                                  const std::vector<type>& in_types,
                                  type out_type,
                                  const numbers& parameters,
                                  size_t vlen)
{
    return gnuradio::make_block_sptr<expression_impl>(
        formula_of(formula, in_types, out_type, parameters), parameters, vlen);
}

} // namespace gr::cuda
