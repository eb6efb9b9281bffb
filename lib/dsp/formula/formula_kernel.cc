// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/formula/formula_kernel.h"

#include "dsp/formula/formula_parser.h"
#include "dsp/formula/formula_text.h"
#include "dsp/fusion/pointwise_run.h"
#include "runtime/arguments.h"
#include "runtime/cpu_backend.h"
#include "runtime/kernel_order.h"

#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>

namespace gr::cuda::dsp {
namespace {

// Together within the 4 KiB of a kernel's arguments.
constexpr int64_t most_inputs = 256;
constexpr int64_t most_parameters = 128;

// A longer formula is bound by arithmetic, and its copies would only slow the compiler.
constexpr size_t most_inlined_operations = 50;

struct sample_facts {
    value_type type;
    value_kind kind;
    formula_value (*read)(const void* values, size_t index);
    void (*write)(void* values, size_t index, const formula_value& result);
};

template <class T>
sample_facts facts_for()
{
    using held = std::conditional_t<std::is_integral_v<T>, fn::integer, T>;
    return { value_type::of<T>(),
             static_cast<value_kind>(formula_value(held{}).index()),
             [](const void* values, size_t index) {
                 return formula_value(held{ static_cast<const T*>(values)[index] });
             },
             [](void* values, size_t index, const formula_value& result) {
                 std::visit(
                     [&](auto value) {
                         if constexpr (std::is_class_v<T> ||
                                       !std::is_class_v<decltype(value)>) {
                             static_cast<T*>(values)[index] = fn::output<T>::of(value);
                         }
                     },
                     result);
             } };
}

const sample_facts& facts_of(sample_type type)
{
    static const std::array facts{ facts_for<float2>(),  facts_for<float>(),
                                   facts_for<int32_t>(), facts_for<int16_t>(),
                                   facts_for<int8_t>(),  facts_for<uint8_t>() };
    return facts.at(static_cast<size_t>(type));
}

// The inputs, and then the parameters.
named_terms names_in(const formula& given)
{
    within("the number of inputs",
           static_cast<int64_t>(given.inputs.size()),
           1,
           most_inputs);
    within("the number of parameters",
           static_cast<int64_t>(given.parameters.size()),
           0,
           most_parameters);
    named_terms names;
    for (size_t port = 0; port < given.inputs.size(); ++port) {
        names["in" + std::to_string(port)] = { port, facts_of(given.inputs[port]).kind };
    }
    for (const auto& [name, is_complex] : given.parameters) {
        const term value{ names.size(),
                          is_complex ? value_kind::complex : value_kind::real };
        require(is_name(name) && name != "pi" && names.emplace(name, value).second,
                "'" + name +
                    "' cannot name a parameter: it takes letters, digits and _, and "
                    "neither an input's name nor pi");
    }
    const term last{ names.size(), value_kind::real };
    names["pi"] = last;
    return names;
}

constexpr float pi_in_formulas = 3.14159265F;

std::string literal_of(const formula_value& constant)
{
    if (const auto* whole = std::get_if<fn::integer>(&constant)) {
        return fmt::format("fn::integer{{ {} }}", *whole);
    }
    const auto* parts = std::get_if<fn::complex>(&constant);
    return parts != nullptr
               ? fmt::format("float2{{ {:.9e}F, {:.9e}F }}", parts->x, parts->y)
               : fmt::format("{:.9e}F", std::get<float>(constant));
}

// The functor's struct, without its name. Each step is a statement, so that the compiler
// meets no deep nesting.
std::string struct_body_of(const formula& given, const translation& program)
{
    std::string arguments;
    std::string statements;
    size_t count = 0;
    const auto define = [&](const std::string& value) {
        statements += fmt::format("const auto v{} = {};\n", count++, value);
    };
    for (const sample_type input : given.inputs) {
        const sample_facts& facts = facts_of(input);
        arguments +=
            fmt::format("{}{} in{}", count == 0 ? "" : ", ", facts.type.name, count);
        define(fmt::format(
            "{}(in{})", facts.kind == value_kind::integer ? "fn::integer" : "", count));
    }
    for (const formula::parameter& each : given.parameters) {
        define(fmt::format("parameters[{}]{}",
                           count - given.inputs.size(),
                           each.is_complex ? "" : ".x"));
    }
    define(literal_of(pi_in_formulas));
    for (const formula_step& step : program.steps) {
        define(step.function != nullptr ? fmt::format("{}::of(v{})",
                                                      step.function->type,
                                                      fmt::join(step.operands, ", v"))
                                        : literal_of(step.constant));
    }
    return fmt::format(R"({{
    float2 parameters[{0} + 1];
    {1} {2} operator()({3}) const
    {{
        {4}
        return fn::output<{2}>::of(v{5});
    }}
}};
)",
                       given.parameters.size(),
                       program.operations > most_inlined_operations ? "__noinline__"
                                                                    : "__forceinline__",
                       facts_of(given.output).type.name,
                       arguments,
                       statements,
                       program.result.number);
}

// Goes through a formula's steps, value by value.
struct cpu_evaluator {
    formula given;
    translation program;

    void evaluate(const std::vector<float2>& parameters,
                  const std::vector<const void*>& inputs,
                  void* out,
                  unsigned count) const
    {
        std::vector<formula_value> values(inputs.size());
        for (size_t index = 0; index < parameters.size(); ++index) {
            values.push_back(given.parameters[index].is_complex
                                 ? formula_value(parameters[index])
                                 : parameters[index].x);
        }
        values.emplace_back(pi_in_formulas);
        values.resize(program.given + program.steps.size());
        std::array<formula_value, most_operands> operands;
        for (unsigned index = 0; index < count; ++index) {
            for (size_t port = 0; port < inputs.size(); ++port) {
                values[port] = facts_of(given.inputs[port]).read(inputs[port], index);
            }
            size_t next = program.given;
            for (const formula_step& step : program.steps) {
                std::transform(step.operands.begin(),
                               step.operands.end(),
                               operands.begin(),
                               [&](size_t number) { return values[number]; });
                values[next++] = step.function != nullptr
                                     ? step.function->evaluate(operands)
                                     : step.constant;
            }
            facts_of(given.output).write(out, index, values[program.result.number]);
        }
    }
};

pointwise_kind::applier on_cpu(const formula& given, translation program)
{
    const auto evaluator =
        std::make_shared<const cpu_evaluator>(cpu_evaluator{ given, std::move(program) });
    return [evaluator](auto* op,
                       auto ports,
                       void* out,
                       unsigned count,
                       auto stream,
                       position /*first*/) {
        const auto* first = static_cast<const float2*>(op);
        const std::vector parameters(first, first + evaluator->given.parameters.size());
        const std::vector inputs(ports.pointers, ports.pointers + ports.count);
        launch_on_cpu(stream,
                      [=] { evaluator->evaluate(parameters, inputs, out, count); });
    };
}

// The kernel that has the functor alone in its load.
class lone_kernel
{
public:
    explicit lone_kernel(const pointwise_kind& kind) : d_kind(kind)
    {
        const std::vector<char> op(kind.size);
        const std::vector<const void*> inputs(kind.inputs.size());
        d_store.add_job_result();
        describe(op.data(), inputs.data());
        d_kernel.emplace(
            fused_source(d_load.pass_type(kind.output.size), d_load, d_store));
    }

    //! For one thread at a time.
    void launch(
        const void* op, input_list inputs, void* out, unsigned count, cudaStream_t stream)
    {
        describe(op, inputs.pointers);
        const run_output to{ out, 0, count };
        const auto [packs, shape] = d_load.pass_for(to, d_kind.output.size);
        launch_fused(*d_kernel, &packs, shape, d_load, d_store, to, stream);
    }

private:
    void describe(const void* op, const void* const* inputs)
    {
        d_load.clear();
        for (size_t port = 0; port < d_kind.inputs.size(); ++port) {
            d_load.add_input(d_kind.inputs[port], inputs[port]);
        }
        d_load.add_step(d_kind, op, {}, d_kind.inputs.size());
    }

    const pointwise_kind& d_kind;
    pointwise_run d_load;
    pointwise_run d_store;
    std::optional<compiled_kernel> d_kernel;
};

pointwise_kind::applier on_gpu(const pointwise_kind& kind)
{
    const auto kernel = std::make_shared<lone_kernel>(kind);
    return
        [kernel](auto* op,
                 auto ports,
                 void* out,
                 unsigned count,
                 auto stream,
                 position /*first*/) { kernel->launch(op, ports, out, count, stream); };
}

} // namespace

size_t size_of(sample_type type) { return facts_of(type).type.size; }

std::shared_ptr<const pointwise_kind> kind_of(const formula& given)
{
    const sample_facts& output = facts_of(given.output);
    translation program =
        translate(given.text, names_in(given), std::max(output.kind, value_kind::real));
    const std::string body = struct_body_of(given, program);

    auto kind = std::make_shared<pointwise_kind>();
    kind->type = fmt::format("formula_{:x}", std::hash<std::string>()(body));
    kind->definition = "struct " + kind->type + " " + body;
    kind->size = (given.parameters.size() + 1) * sizeof(float2);
    kind->alignment = alignof(float2);
    kind->output = output.type;
    for (const sample_type input : given.inputs) {
        kind->inputs.push_back(facts_of(input).type);
    }
    if (!active_backend().is_gpu() && kernel_order::is_at_once()) {
        on_gpu(*kind); // for tests, to see that it compiles
    }
    kind->apply =
        active_backend().is_gpu() ? on_gpu(*kind) : on_cpu(given, std::move(program));
    return kind;
}

} // namespace gr::cuda::dsp
