// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/formula/formula_parser.h"

#include "dsp/formula/formula_text.h"
#include "runtime/scope_exit.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <charconv>
#include <vector>

namespace gr::cuda::dsp {
namespace {

constexpr size_t most_operations = 1000;
constexpr int most_depth = 100;
constexpr auto make_real = "Use abs(), norm(), arg(), real() or imag().";

template <class Table>
const formula_operation* find_in(const Table& table, const token& spelt)
{
    const auto found = std::find_if(table.begin(), table.end(), [&](const auto& each) {
        return each.spelling == spelt.text;
    });
    return found == table.end() ? nullptr : &*found;
}

template <class List, class Name>
std::string listed(const List& list, const Name& name_of)
{
    std::string text;
    for (const auto& each : list) {
        text += (text.empty() ? "" : ", ") + std::string(name_of(each));
    }
    return text;
}

template <class Number, class... Base>
std::optional<Number> whole_of(std::string_view text, Base... base)
{
    Number value{};
    const auto [end, status] = std::from_chars(text.begin(), text.end(), value, base...);
    return status == std::errc() && end == text.end() ? std::optional(value)
                                                      : std::nullopt;
}

std::optional<formula_value> literal(std::string_view text)
{
    const bool is_hex = text.substr(0, 2) == "0x";
    if (is_hex || text.find_first_not_of("0123456789") == std::string_view::npos) {
        return whole_of<fn::integer>(text.substr(is_hex ? 2 : 0), is_hex ? 16 : 10);
    }
    const bool is_imaginary = text.back() == 'j';
    text.remove_suffix(is_imaginary || text.back() == 'f' ? 1 : 0);
    const auto value = whole_of<float>(text);
    if (value && is_imaginary) {
        return fn::complex{ 0, *value };
    }
    return value;
}

// NOLINTBEGIN(misc-no-recursion): most_depth bounds it
class parser
{
public:
    parser(std::string_view formula, const named_terms& names)
        : d_text(formula), d_names(names)
    {
        d_done.given = names.size();
    }

    translation whole(value_kind widest)
    {
        const token first = d_text.next();
        d_done.result = choice();
        if (d_text.next().kind != token::end) {
            d_text.miss("an operator");
        }
        if (d_done.result.kind > widest) {
            d_text.refuse(first,
                          std::string("the result is complex, and the output is not. ") +
                              make_real);
        }
        return d_done;
    }

private:
    auto deeper()
    {
        if (++d_depth > most_depth) {
            d_text.refuse(d_text.next(),
                          fmt::format("a formula nests at most {} deep", most_depth));
        }
        return scope_exit([this] { --d_depth; });
    }

    term choice()
    {
        term condition = binary(1);
        const token mark = d_text.next();
        if (!d_text.take_if("?")) {
            return condition;
        }
        const auto level = deeper();
        check_kind(condition.kind, value_kind::real, mark);
        const term yes = choice();
        d_text.expect(":");
        const term no = choice();
        return apply(d_table.choice,
                     { emit(d_table.is_zero, { condition }, condition.kind), yes, no },
                     mark);
    }

    term binary(int least_binding)
    {
        term left = unary();
        bool compared = false;
        for (;;) {
            const formula_operation* found = find_in(d_table.binary, d_text.next());
            if (found == nullptr || found->binding < least_binding) {
                return left;
            }
            const token mark = d_text.take();
            const bool compares = found->binding == formula_operations::comparison;
            if (std::exchange(compared, compares) && compares) {
                d_text.refuse(mark, "comparisons do not chain. Join them with &&.");
            }
            left = apply(*found, { left, binary(found->binding + 1) }, mark);
        }
    }

    term unary()
    {
        const auto level = deeper();
        if (const formula_operation* found = find_in(d_table.unary, d_text.next())) {
            const token mark = d_text.take();
            return apply(*found, { unary() }, mark);
        }
        term base = primary();
        const token mark = d_text.next();
        return d_text.take_if("**") ? apply(d_table.power, { base, unary() }, mark)
                                    : base;
    }

    term primary()
    {
        if (d_text.take_if("(")) {
            term inner = choice();
            d_text.expect(")");
            return inner;
        }
        if (d_text.next().kind == token::number) {
            const token spelt = d_text.take();
            const auto value = literal(spelt.text);
            if (!value) {
                d_text.refuse(spelt,
                              "this is no number that an int64 or a float32 holds");
            }
            return add({ nullptr, {}, *value }, static_cast<value_kind>(value->index()));
        }
        if (d_text.next().kind != token::name) {
            d_text.miss("a value");
        }
        const token name = d_text.take();
        return d_text.take_if("(") ? call(name) : variable(name);
    }

    term variable(const token& name) const
    {
        const auto found = d_names.find(name.text);
        if (found == d_names.end()) {
            d_text.refuse(
                name,
                fmt::format("'{}' is no input or parameter. There are: {}",
                            name.text,
                            listed(d_names, [](auto& each) { return each.first; })));
        }
        return found->second;
    }

    term call(const token& name)
    {
        const formula_operation* found = find_in(d_table.functions, name);
        if (found == nullptr) {
            d_text.refuse(name,
                          fmt::format("'{}' is no function. There are: {}",
                                      name.text,
                                      listed(d_table.functions,
                                             [](auto& each) { return each.spelling; })));
        }
        std::vector<term> operands{ choice() };
        while (d_text.take_if(",")) {
            operands.push_back(choice());
        }
        d_text.expect(")");
        if (operands.size() != found->operands) {
            d_text.refuse(name,
                          fmt::format("{}() takes {} value{}, not {}",
                                      name.text,
                                      found->operands,
                                      found->operands == 1 ? "" : "s",
                                      operands.size()));
        }
        return apply(*found, operands, name);
    }

    void check_kind(value_kind kind, value_kind most, const token& mark) const
    {
        if (kind > most) {
            const bool integral = most == value_kind::integer;
            d_text.refuse(mark,
                          fmt::format("'{}' takes {}. {}",
                                      mark.text,
                                      integral ? "integers" : "no complex value",
                                      mark.text == "^" ? "For a power, write **."
                                      : integral       ? "Use int()."
                                                       : make_real));
        }
    }

    term apply(const formula_operation& what,
               const std::vector<term>& operands,
               const token& mark)
    {
        value_kind kind = what.least;
        for (const term& each : operands) {
            kind = std::max(kind, each.kind);
        }
        check_kind(kind, what.most, mark);
        if (++d_done.operations > most_operations) {
            d_text.refuse(
                mark,
                fmt::format("a formula has at most {} operations", most_operations));
        }
        return emit(what, operands, kind);
    }

    term emit(const formula_operation& what,
              const std::vector<term>& operands,
              value_kind kind)
    {
        const formula_overload& function = what.by_kind.at(static_cast<size_t>(kind));
        formula_step step{ &function, {}, {} };
        for (term each : operands) {
            while (each.kind < kind) {
                const formula_overload& raise =
                    d_table.raising.at(static_cast<size_t>(each.kind));
                each = add({ &raise, { each.number }, {} }, raise.result);
            }
            step.operands.push_back(each.number);
        }
        return add(std::move(step), function.result);
    }

    term add(formula_step step, value_kind kind)
    {
        d_done.steps.push_back(std::move(step));
        return { d_done.given + d_done.steps.size() - 1, kind };
    }

    const formula_operations& d_table = formula_operations::all();
    formula_text d_text;
    const named_terms& d_names;
    translation d_done;
    int d_depth = 0;
};
// NOLINTEND(misc-no-recursion)

} // namespace

translation
translate(std::string_view formula, const named_terms& names, value_kind widest)
{
    return parser(formula, names).whole(widest);
}

} // namespace gr::cuda::dsp
