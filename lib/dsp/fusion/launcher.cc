// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/fusion/launcher.h"

// NOLINTBEGIN(misc-no-recursion): fusion_plan bounds a recipe's steps
namespace gr::cuda::dsp {
namespace {

// Kernels count in 32 bits.
constexpr int64_t most_launched_values = int64_t{ 1 } << 30;

const kernel_recipe* kernel_in(const recipe& made)
{
    if (const auto* step = made.as<pointwise_recipe>()) {
        for (const recipe_ptr& input : step->inputs) {
            if (const kernel_recipe* found = kernel_in(*input)) {
                return found;
            }
        }
    }
    return made.as<kernel_recipe>();
}

// Adds the steps that give \p made, whose values are of \p type, from \p byte on.
void add_steps(pointwise_run& run, const recipe& made, value_type type, int64_t byte)
{
    if (const auto* step = made.as<pointwise_recipe>()) {
        const int64_t value = byte / type.size;
        for (size_t port = 0; port < step->inputs.size(); ++port) {
            const value_type input = step->kind->input(port);
            add_steps(run, *step->inputs[port], input, value * input.size);
        }
        run.add_step(
            *step->kind, step->op.data(), step->position_of(value), step->inputs.size());
    } else if (const auto* stored = made.as<stored_recipe>()) {
        run.add_input(type, stored->stream->address(byte));
    } else {
        run.add_job_result();
    }
}

// Of a pointwise or kernel recipe.
value_type output_of(const recipe& made)
{
    const auto* step = made.as<pointwise_recipe>();
    return step != nullptr ? step->kind->output
                           : made.as<kernel_recipe>()->call->sizes.output;
}

} // namespace

launcher::target launcher::target::part(stream_span wanted) const
{
    const stream_span common{ std::max(wanted.begin, values.begin),
                              std::min(wanted.end, values.end) };
    return { made,
             common,
             out + (common.begin - values.begin) * value_size,
             value_size,
             streams };
}

void launcher::write(const recipe& made,
                     stream_span bytes,
                     char* out,
                     const call_streams& streams)
{
    if (made.as<stored_recipe>() != nullptr) {
        interpret({ made, bytes, out, 1, streams }, false);
        return;
    }
    const unsigned size = output_of(made).size;
    const target whole{ made, bytes / size, out, size, streams };
    const kernel_recipe* kernel = kernel_in(made);
    for (int64_t begin = whole.values.begin; begin < whole.values.end;
         begin += most_launched_values) {
        const target piece = whole.part({ begin, begin + most_launched_values });
        kernel != nullptr ? write_through(*kernel, piece) : write_pass(piece);
    }
}

void launcher::write_pass(const target& to)
{
    if (!interpreter::is_one_step(to.made, to.bytes()) && is_worth_compiling(to)) {
        d_load.clear();
        add_steps(d_load, to.made, output_of(to.made), to.bytes().begin);
        d_store.clear();
        d_store.add_job_result();
        if (const compiled_kernel* kernel = kernel_for(nullptr, to.value_size)) {
            d_output = { to.out, 0, static_cast<unsigned>(to.values.size()) };
            const auto [packs, shape] = d_load.pass_for(d_output, to.value_size);
            launch_fused(
                *kernel,
                &packs,
                shape,
                d_load,
                d_store,
                d_output,
                overlapping(to, d_output.count * (d_load.input_bytes() + to.value_size)));
            return;
        }
    }
    interpret(to, true);
}

// A launch has one recipe in its load. The items that read more than one are interpreted.
void launcher::write_through(const kernel_recipe& kernel, const target& to)
{
    const kernel_call& call = *kernel.call;
    for (item_range left = kernel.items_of(to.values * call.sizes.output.size);
         left.count > 0;) {
        const int64_t begin = kernel.input_bytes(left).begin;
        const stretch& input = stretch_at(kernel.input, begin);
        const int64_t end =
            std::min(input.end, begin + most_launched_values * call.sizes.input.size);
        item_range items{ left.first, items_before(kernel, left, end) };
        const bool has_one_recipe =
            items.count > 0 && input.made_by->as<zeros_recipe>() == nullptr;
        if (!has_one_recipe) {
            const int64_t window = kernel.input_bytes({ left.first, 1 }).size();
            items.count = std::max(1U, items_before(kernel, left, end + window));
        }
        const target part = to.part(kernel.output_bytes(items) / call.sizes.output.size);
        if (!has_one_recipe || !launch_through(kernel, items, part)) {
            interpret(part, call.sizes.may_overlap);
        }
        left = { left.first + items.count, left.count - items.count };
    }
}

bool launcher::launch_through(const kernel_recipe& kernel,
                              item_range items,
                              const target& to)
{
    const kernel_call& call = *kernel.call;
    if (interpreter::is_one_step(to.made, to.bytes()) || !call.is_one_job() ||
        !is_worth_compiling(to)) {
        return false;
    }
    const int64_t begin = kernel.input_bytes(items).begin;
    d_load.clear();
    add_steps(d_load, *stretch_at(kernel.input, begin).made_by, call.sizes.input, begin);
    d_store.clear();
    add_steps(d_store, to.made, output_of(to.made), to.bytes().begin);
    const int64_t skipped =
        to.values.begin - kernel.output_bytes(items).begin / call.sizes.output.size;
    d_output = { to.out,
                 static_cast<unsigned>(skipped),
                 static_cast<unsigned>(to.values.size()) };
    d_has_launched = false;
    call.run(items, nullptr, nullptr, { overlapping(to, call.bytes_of(items)), this });
    return d_has_launched;
}

void launcher::launch(const char* job_type,
                      const void* job,
                      const launch_shape& shape,
                      cudaStream_t stream)
{
    const compiled_kernel* kernel = kernel_for(job_type, 0);
    d_has_launched = kernel != nullptr;
    if (d_has_launched) {
        launch_fused(*kernel, job, shape, d_load, d_store, d_output, stream);
    }
}

void launcher::interpret(const target& to, bool may_overlap)
{
    if (may_overlap && interpreter::is_one_step(to.made, to.bytes())) {
        d_interpreter.write(
            to.made, to.bytes(), to.out, overlapping(to, 2 * to.bytes().size()));
        return;
    }
    d_interpreter.write(to.made, to.bytes(), to.out, to.streams.own);
    if (d_has_overlapped) {
        // If this call has used the overlapping stream, its end is marked there.
        to.streams.overlapping(SIZE_MAX);
    }
}

cudaStream_t launcher::overlapping(const target& to, size_t bytes)
{
    cudaStream_t stream = to.streams.overlapping(bytes);
    d_has_overlapped |= stream != to.streams.own;
    return stream;
}

// A short stream would be over before its kernel came, and exit() waits for the compiler.
bool launcher::is_worth_compiling(const target& to)
{
    constexpr int64_t values_worth_a_launch = int64_t{ 1 } << 16;
    constexpr int64_t least_launches = 64;
    d_effort += 1 + to.values.size() / values_worth_a_launch;
    return kernel_order::is_at_once() ||
           (active_backend().is_gpu() && d_effort > least_launches);
}

const compiled_kernel* launcher::kernel_for(const char* job_type, size_t value_size)
{
    auto known =
        std::find_if(d_kernels.begin(), d_kernels.end(), [&](const known_kernel& each) {
            return each.job_type == job_type && each.load == d_load.form() &&
                   each.store == d_store.form();
        });
    if (known == d_kernels.end()) {
        const std::string source =
            fused_source(job_type != nullptr ? job_type : d_load.pass_type(value_size),
                         d_load,
                         d_store);
        known = d_kernels.insert(
            known,
            { job_type, d_load.form(), d_store.form(), kernel_order::place(source) });
    }
    return active_backend().is_gpu() ? known->order->kernel() : nullptr;
}

} // namespace gr::cuda::dsp
// NOLINTEND(misc-no-recursion)
