// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/fusion/interpreter.h"

#include <boost/container/small_vector.hpp>
#include <boost/iterator/counting_iterator.hpp>

// NOLINTBEGIN(misc-no-recursion): fusion_plan bounds a recipe's steps
namespace gr::cuda::dsp {
namespace {

// Enough to be worth a launch, and few enough for the working memory to stay in the
// cache.
constexpr int64_t piece_values = int64_t{ 1 } << 20;

bool is_stored(const recipe_ptr& made) { return made->as<stored_recipe>() != nullptr; }

} // namespace

unsigned items_before(const kernel_recipe& step, item_range items, int64_t end_byte)
{
    const boost::counting_iterator<unsigned> first(items.first);
    return *std::partition_point(first, first + items.count, [&](unsigned item) {
        return step.input_bytes({ item, 1 }).end <= end_byte;
    }) - items.first;
}

bool interpreter::is_one_step(const recipe& made, stream_span bytes)
{
    if (const auto* step = made.as<pointwise_recipe>()) {
        return std::all_of(step->inputs.begin(), step->inputs.end(), is_stored);
    }
    if (const auto* step = made.as<kernel_recipe>()) {
        const item_range items = step->items_of(bytes);
        const stream_span read = step->input_bytes(items);
        const stretch& input = stretch_at(step->input, read.begin);
        return step->output_bytes(items).size() == bytes.size() &&
               is_stored(input.made_by) && read.end <= input.end;
    }
    return true;
}

void interpreter::write(const recipe& made,
                        stream_span bytes,
                        char* out,
                        cudaStream_t stream)
{
    d_stream = stream;
    const auto* step = made.as<pointwise_recipe>();
    const int64_t piece = step == nullptr || is_one_step(made, bytes)
                              ? bytes.size()
                              : piece_values * step->kind->output.size;
    for (int64_t begin = bytes.begin; begin < bytes.end; begin += piece) {
        make(made,
             { begin, std::min(begin + piece, bytes.end) },
             out + (begin - bytes.begin));
    }
}

interpreter::result interpreter::place_for(stream_span bytes, char* out)
{
    if (out != nullptr) {
        return { out, nullptr };
    }
    const auto idle = std::find_if(d_scratch.begin(),
                                   d_scratch.end(),
                                   [](const scratch& each) { return !each.is_lent; });
    scratch& lent = idle != d_scratch.end() ? *idle : d_scratch.emplace_back();
    char* data = lent.memory.at_least(bytes.size(), d_stream);
    lent.is_lent = true;
    return { data, std::unique_ptr<scratch, hand_back>(&lent) };
}

void interpreter::copy(char* to, const char* from, stream_span bytes) const
{
    active_backend().copy(to, from, bytes.size(), cudaMemcpyDeviceToDevice, d_stream);
}

interpreter::result interpreter::make(const recipe& made, stream_span bytes, char* out)
{
    if (const auto* step = made.as<pointwise_recipe>()) {
        return make(*step, bytes, out);
    }
    if (const auto* step = made.as<kernel_recipe>()) {
        return make(*step, bytes, out);
    }
    if (const auto* stored = made.as<stored_recipe>()) {
        const char* values = stored->stream->address(bytes.begin);
        if (out != nullptr) {
            copy(out, values, bytes);
        }
        return { out != nullptr ? out : const_cast<char*>(values), nullptr };
    }
    result zeros = place_for(bytes, out);
    active_backend().zero(zeros.data, bytes.size(), d_stream);
    return zeros;
}

interpreter::result
interpreter::make(const pointwise_recipe& step, stream_span bytes, char* out)
{
    const pointwise_kind& kind = *step.kind;
    const stream_span values = bytes / kind.output.size;
    boost::container::small_vector<result, 16> inputs;
    for (size_t port = 0; port < step.inputs.size(); ++port) {
        inputs.push_back(
            make(*step.inputs[port], values * kind.input(port).size, nullptr));
    }
    d_pointers.clear();
    for (const result& each : inputs) {
        d_pointers.push_back(each.data);
    }
    result made = place_for(bytes, out);
    kind.apply(step.op.data(),
               { d_pointers.data(), d_pointers.size() },
               made.data,
               values.size(),
               d_stream,
               step.position_of(values.begin));
    return made;
}

interpreter::result
interpreter::make(const kernel_recipe& step, stream_span bytes, char* out)
{
    item_range left = step.items_of(bytes);
    const stream_span whole = step.output_bytes(left);
    result made = place_for(whole, whole.size() == bytes.size() ? out : nullptr);
    while (left.count > 0) {
        const int64_t begin = step.input_bytes(left).begin;
        const stretch& input = stretch_at(step.input, begin);
        const int64_t piece_end = step.input_bytes({ left.first, 1 }).end +
                                  piece_values * step.call->sizes.input.size;
        const int64_t end =
            is_stored(input.made_by) ? std::max(input.end, piece_end) : piece_end;
        const item_range piece{ left.first, items_before(step, left, end) };
        step.call->run(piece,
                       gather(step.input, step.input_bytes(piece)).data,
                       made.data + (step.output_bytes(piece).begin - whole.begin),
                       d_stream);
        left = { left.first + piece.count, left.count - piece.count };
    }
    made.data += bytes.begin - whole.begin;
    if (out != nullptr && made.data != out) {
        copy(out, made.data, bytes);
        return { out, nullptr };
    }
    return made;
}

interpreter::result interpreter::gather(const std::vector<stretch>& stretches,
                                        stream_span bytes)
{
    if (const stretch& first = stretch_at(stretches, bytes.begin);
        bytes.end <= first.end) {
        return make(*first.made_by, bytes, nullptr);
    }
    result all = place_for(bytes, nullptr);
    int64_t begin = bytes.begin;
    for (const stretch& each : stretches) {
        if (const int64_t end = std::min(each.end, bytes.end); end > begin) {
            make(*each.made_by, { begin, end }, all.data + (begin - bytes.begin));
            begin = end;
        }
    }
    return all;
}

} // namespace gr::cuda::dsp
// NOLINTEND(misc-no-recursion)
