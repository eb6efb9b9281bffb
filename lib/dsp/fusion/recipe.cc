// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/fusion/recipe.h"

namespace gr::cuda::dsp {

const stretch& stretch_at(const std::vector<stretch>& stretches, int64_t byte)
{
    return *std::partition_point(stretches.begin(),
                                 stretches.end() - 1,
                                 [&](const stretch& each) { return each.end <= byte; });
}

item_range kernel_recipe::items_of(stream_span bytes) const
{
    const auto size = static_cast<int64_t>(call->item_bytes());
    const int64_t first = (bytes.begin - first_output_byte) / size;
    return { static_cast<unsigned>(first),
             static_cast<unsigned>(divide_up(bytes.end - first_output_byte, size) -
                                   first) };
}

stream_span kernel_recipe::output_bytes(item_range items) const
{
    const auto size = static_cast<int64_t>(call->item_bytes());
    const int64_t begin = first_output_byte + items.first * size;
    return { begin, begin + items.count * size };
}

stream_span kernel_recipe::input_bytes(item_range items) const
{
    const stream_span values = call->values_for(items);
    const unsigned size = call->sizes.input.size;
    return { first_input_byte + values.begin * size,
             first_input_byte + values.end * size };
}

// NOLINTNEXTLINE(misc-no-recursion): fusion_plan bounds a recipe's steps
void for_each_need(const recipe& made,
                   int64_t byte,
                   const std::function<void(stored_stream&, int64_t)>& act)
{
    if (const auto* stored = made.as<stored_recipe>()) {
        act(*stored->stream, byte);
    } else if (const auto* step = made.as<pointwise_recipe>()) {
        const int64_t value = byte / step->kind->output.size;
        for (size_t port = 0; port < step->inputs.size(); ++port) {
            for_each_need(*step->inputs[port], value * step->kind->input(port).size, act);
        }
    } else if (const auto* kernel = made.as<kernel_recipe>()) {
        const kernel_call::layout& sizes = kernel->call->sizes;
        int64_t needed =
            kernel->first_input_byte + sizes.consumed_values * sizes.input.size;
        if (const unsigned item = kernel->items_of({ byte, byte }).first;
            item < sizes.items) {
            needed = std::min(needed, kernel->input_bytes({ item, 1 }).begin);
        }
        for_each_need(*stretch_at(kernel->input, needed).made_by, needed, act);
    }
}

} // namespace gr::cuda::dsp
