// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/fusion/pointwise_run.h"

#include <spdlog/fmt/fmt.h>

#include <array>
#include <set>

namespace gr::cuda::dsp {
namespace {

constexpr unsigned pass_threads = 256;
constexpr size_t pack_bytes = 16;

constexpr auto run_template = R"(
struct {name} {{
    unsigned zero;
    {members}
    template <int Width> struct fetched {{ {packs} }};
    template <int Width> __forceinline__ fetched<Width> fetch(ptrdiff_t index) const
    {{
        return {{ {loads} }};
    }}
    __forceinline__ void prefetch(ptrdiff_t index) const {{ {prefetches} }}
    template <int Width, class Given>
    __forceinline__ auto finish(const fetched<Width>& from, int lane, unsigned index, Given given) const
    {{
        {statements}
        return {result};
    }}
}};
static_assert(sizeof({name}) <= {bytes} && sizeof({name}) + 8 > {bytes});
)";

constexpr auto kernel_template = R"(
using namespace gr::cuda::dsp;
{definitions}{load}{store}
using job_type = {job};
extern "C" __global__ void __launch_bounds__(job_type::most_threads, job_type::resident_blocks)
fused(const __grid_constant__ job_type job, const __grid_constant__ loading load,
      const __grid_constant__ storing store, const __grid_constant__ run_output to)
{{
    job(run_load<loading>{{ load }}, run_store<storing>{{ store, to }});
}}
)";

} // namespace

void pointwise_run::clear()
{
    d_form.clear();
    d_inputs.clear();
    d_argument_bytes = 0;
    const unsigned zero = 0; // for sealed()
    append(&zero, sizeof(zero), alignof(unsigned));
}

void pointwise_run::append(const void* member, size_t size, size_t alignment)
{
    const size_t offset = divide_up(d_argument_bytes, alignment) * alignment;
    d_argument_bytes = offset + size;
    d_argument.resize(divide_up(d_argument_bytes, alignof(void*)) * alignof(void*));
    std::memcpy(d_argument.data() + offset, member, size);
}

void pointwise_run::add_input(value_type type, const void* first_value)
{
    d_form.push_back({ nullptr, type.name, 0 });
    d_inputs.push_back({ first_value, type.size });
    append(&first_value, sizeof(void*), alignof(void*));
}

void pointwise_run::add_job_result() { d_form.push_back({ nullptr, nullptr, 0 }); }

void pointwise_run::add_step(const pointwise_kind& kind,
                             const void* op,
                             position first,
                             size_t operands)
{
    d_form.push_back({ &kind, nullptr, operands });
    append(op, kind.size, kind.alignment);
    append(&first, sizeof(first), alignof(position));
}

size_t pointwise_run::input_bytes() const
{
    size_t bytes = 0;
    for (const input& each : d_inputs) {
        bytes += each.size;
    }
    return bytes;
}

std::string pointwise_run::source(const char* name) const
{
    std::string members;
    std::string packs;
    std::string loads;
    std::string prefetches;
    std::string statements;
    std::vector<std::string> results;
    for (size_t number = 0; number < d_form.size(); ++number) {
        const auto& [kind, input_type, operands] = d_form[number];
        if (kind != nullptr) {
            const auto first = results.end() - static_cast<ptrdiff_t>(operands);
            members += fmt::format("{0} op{1}; position at{1};\n", kind->type, number);
            statements += fmt::format(
                "const auto v{0} = result_of(op{0}, at{0} + index, zero", number);
            std::for_each(first, results.end(), [&](const auto& each) {
                statements += ", " + each;
            });
            statements += ");\n";
            results.erase(first, results.end());
            results.push_back(fmt::format("v{}", number));
        } else if (input_type != nullptr) {
            members += fmt::format("const {}* in{};\n", input_type, number);
            packs += fmt::format("whole_pack<{}, Width> in{}; ", input_type, number);
            loads += fmt::format(
                "whole_pack<{}, Width>::at(in{} + index), ", input_type, number);
            prefetches += fmt::format("gr::cuda::dsp::prefetch(in{} + index); ", number);
            results.push_back(fmt::format("from.in{}.values[lane]", number));
        } else {
            results.emplace_back("sealed(given, zero)");
        }
    }
    return fmt::format(run_template,
                       fmt::arg("name", name),
                       fmt::arg("members", members),
                       fmt::arg("packs", packs),
                       fmt::arg("loads", loads),
                       fmt::arg("prefetches", prefetches),
                       fmt::arg("statements", statements),
                       fmt::arg("result", results.at(0)),
                       fmt::arg("bytes", d_argument.size()));
}

unsigned pointwise_run::pack_width(size_t output_size) const
{
    size_t widest = output_size;
    for (const input& each : d_inputs) {
        widest = std::max(widest, each.size);
    }
    return pack_bytes / widest;
}

// A thread keeps up to eight loads in flight, and computes up to 32 values.
unsigned pointwise_run::packs_per_thread(size_t output_size) const
{
    return std::clamp<unsigned>(
        8 / d_inputs.size(), 1, std::min(4U, 32 / pack_width(output_size)));
}

std::string pointwise_run::pass_type(size_t size) const
{
    return fmt::format("run_alone<{}, {}>", pack_width(size), packs_per_thread(size));
}

std::pair<run_packs, launch_shape> pointwise_run::pass_for(const run_output& to,
                                                           size_t size) const
{
    const unsigned width = pack_width(size);
    const auto values_before_pack = [&](const void* address, size_t value_size) {
        return static_cast<unsigned>(
            -(reinterpret_cast<uintptr_t>(address) / value_size) % width);
    };
    const unsigned head = values_before_pack(to.values, size);
    const bool are_in_step =
        std::all_of(d_inputs.begin(), d_inputs.end(), [&](const input& each) {
            return values_before_pack(each.first_value, each.size) == head;
        });
    const unsigned packs =
        are_in_step ? (to.count - std::min(head, to.count)) / width : 0;
    return { { head, packs },
             { to.count / (pass_threads * packs_per_thread(size) * width) + 1,
               pass_threads } };
}

std::string fused_source(const std::string& job_type,
                         const pointwise_run& load,
                         const pointwise_run& store)
{
    std::set<std::string> types;
    std::string definitions;
    for (const pointwise_run* run : { &load, &store }) {
        for (const pointwise_run::term& each : run->form()) {
            if (each.kind != nullptr && types.insert(each.kind->type).second) {
                definitions += each.kind->definition;
            }
        }
    }
    return fmt::format(kernel_template,
                       fmt::arg("definitions", definitions),
                       fmt::arg("load", load.source("loading")),
                       fmt::arg("store", store.source("storing")),
                       fmt::arg("job", job_type));
}

void launch_fused(const compiled_kernel& kernel,
                  const void* job,
                  const launch_shape& shape,
                  pointwise_run& load,
                  pointwise_run& store,
                  run_output to,
                  cudaStream_t stream)
{
    std::array<void*, 4> arguments{
        const_cast<void*>(job), load.argument(), store.argument(), &to
    };
    kernel.launch(shape, arguments.data(), stream);
}

} // namespace gr::cuda::dsp
