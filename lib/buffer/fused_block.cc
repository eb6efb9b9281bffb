// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/fused_block.h"

#include "buffer/work_call.h"
#include "runtime/check.h"

namespace gr::cuda {
namespace {

void require_in_step(bool are_in_step)
{
    if (!are_in_step) {
        throw error("its ports are out of step, which is a fault in gr-cuda. Set "
                    "[cuda_buffer] fuse = false.");
    }
}

} // namespace

void fused_block::apply(const work_call& call,
                        const functor& given,
                        unsigned skipped,
                        unsigned count)
{
    const dsp::pointwise_kind& kind = *given.kind;
    const int64_t first = d_output.byte / kind.output.size;
    const int64_t end = first + skipped + count;
    for (dsp::stream_span values{ first + skipped, end }; values.begin < end;
         values = { values.end, end }) {
        d_operands.clear();
        for (size_t port = 0; port < d_inputs.size(); ++port) {
            const unsigned size = kind.input(port).size;
            dsp::stretch input = d_inputs[port].recipes->at(values.begin * size);
            values.end = std::min(values.end, input.end / size);
            require_in_step(d_inputs[port].byte == first * size && values.size() > 0);
            d_operands.push_back(std::move(input.made_by));
        }
        if (!is_like_last(given)) {
            const auto* op = static_cast<const char*>(given.op);
            d_last = std::make_shared<dsp::recipe>(
                dsp::recipe{ dsp::pointwise_recipe{ given.kind,
                                                    { op, op + kind.size },
                                                    given.tables,
                                                    given.item_values,
                                                    d_operands } });
        }
        emit(call,
             d_last,
             values * kind.output.size,
             (values.begin - first) * kind.output.size);
    }
}

bool fused_block::is_like_last(const functor& given) const
{
    const auto* last = d_last ? d_last->as<dsp::pointwise_recipe>() : nullptr;
    return last != nullptr && last->inputs == d_operands &&
           std::memcmp(last->op.data(), given.op, last->op.size()) == 0;
}

void fused_block::pass_on(const work_call& call, int64_t bytes)
{
    const auto [recipes, first] = d_inputs[0];
    require_in_step(launches() || d_output.byte == first);
    for (int64_t begin = first; begin < first + bytes;) {
        const dsp::stretch input = recipes->at(begin);
        const int64_t end = std::min(input.end, first + bytes);
        require_in_step(end > begin);
        emit(call, input.made_by, { begin, end }, begin - first);
        begin = end;
    }
}

void fused_block::run(const work_call& call,
                      std::shared_ptr<const dsp::kernel_call> kernel)
{
    const auto [recipes, first] = d_inputs[0];
    const dsp::kernel_call::layout sizes = kernel->sizes;
    const int64_t values =
        std::max(kernel->values_for({ 0, sizes.items }).end, sizes.consumed_values);
    dsp::kernel_recipe step{ std::move(kernel),
                             first,
                             d_output.byte,
                             recipes->around(
                                 { first, first + values * sizes.input.size }) };
    const dsp::stream_span bytes = step.output_bytes({ 0, sizes.items });
    emit(call, std::make_shared<dsp::recipe>(dsp::recipe{ std::move(step) }), bytes, 0);
}

void fused_block::emit(const work_call& call,
                       const dsp::recipe_ptr& made,
                       dsp::stream_span bytes,
                       int64_t offset)
{
    if (!launches()) {
        d_output.recipes->append({ bytes.end, made });
        return;
    }
    d_launcher.write(*made,
                     bytes,
                     call.out<char>() + offset,
                     { call.stream, [&call](size_t moved) {
                          return call.overlapping_stream(moved);
                      } });
}

} // namespace gr::cuda
