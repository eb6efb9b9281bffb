// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/formula/formula_operations.h"

#include "runtime/type_name.h"

namespace gr::cuda::dsp {
namespace {

template <class Function, value_kind Kind, size_t... Operand>
formula_value evaluated(const std::array<formula_value, most_operands>& operands)
{
    return Function::of(std::get<static_cast<size_t>(Kind)>(operands[Operand])...);
}

template <class Function, value_kind Kind, size_t... Operand>
formula_overload overload_of(std::index_sequence<Operand...> /*operands*/)
{
    using operand = std::variant_alternative_t<static_cast<size_t>(Kind), formula_value>;
    const formula_value result =
        decltype(Function::of((static_cast<void>(Operand), operand{})...)){};
    return { type_name<Function>(),
             static_cast<value_kind>(result.index()),
             evaluated<Function, Kind, Operand...> };
}

template <class Function, size_t Operands, value_kind Least, value_kind Most>
formula_operation spelt(std::string_view spelling, int binding = 0)
{
    formula_operation made{ spelling, Operands, Least, Most, {}, binding };
    if constexpr (Least < Most) {
        constexpr auto next = static_cast<value_kind>(static_cast<int>(Least) + 1);
        made.by_kind = spelt<Function, Operands, next, Most>(spelling).by_kind;
    }
    made.by_kind.at(static_cast<size_t>(Least)) =
        overload_of<Function, Least>(std::make_index_sequence<Operands>());
    return made;
}

} // namespace

const formula_operations& formula_operations::all()
{
    constexpr auto integer = value_kind::integer;
    constexpr auto real = value_kind::real;
    constexpr auto complex = value_kind::complex;
    static const auto* const table = new formula_operations{
        // Python's order, in which `in0 & 1 == 1` means what it seems to.
        {
            spelt<fn::either, 2, integer, real>("||", 1),
            spelt<fn::both, 2, integer, real>("&&", 2),
            spelt<fn::equal, 2, integer, complex>("==", comparison),
            spelt<fn::unequal, 2, integer, complex>("!=", comparison),
            spelt<fn::less, 2, integer, real>("<", comparison),
            spelt<fn::at_most, 2, integer, real>("<=", comparison),
            spelt<fn::greater, 2, integer, real>(">", comparison),
            spelt<fn::at_least, 2, integer, real>(">=", comparison),
            spelt<fn::bit_or, 2, integer, integer>("|", 4),
            spelt<fn::bit_xor, 2, integer, integer>("^", 5),
            spelt<fn::bit_and, 2, integer, integer>("&", 6),
            spelt<fn::shift_left, 2, integer, integer>("<<", 7),
            spelt<fn::shift_right, 2, integer, integer>(">>", 7),
            spelt<fn::add, 2, integer, complex>("+", 8),
            spelt<fn::subtract, 2, integer, complex>("-", 8),
            spelt<fn::multiply, 2, integer, complex>("*", 9),
            spelt<fn::divide, 2, real, complex>("/", 9),
            spelt<fn::modulo, 2, integer, real>("%", 9),
        },
        {
            spelt<fn::same, 1, integer, complex>("+"),
            spelt<fn::negate, 1, integer, complex>("-"),
            spelt<fn::is_zero, 1, integer, real>("!"),
            spelt<fn::bit_not, 1, integer, integer>("~"),
        },
        {
            spelt<fn::abs, 1, integer, complex>("abs"),
            spelt<fn::acos, 1, real, real>("acos"),
            spelt<fn::arg, 1, complex, complex>("arg"),
            spelt<fn::asin, 1, real, real>("asin"),
            spelt<fn::atan, 1, real, real>("atan"),
            spelt<fn::atan2, 2, real, real>("atan2"),
            spelt<fn::ceil, 1, real, real>("ceil"),
            spelt<fn::clamp, 3, integer, real>("clamp"),
            spelt<fn::from_parts, 2, real, real>("complex"),
            spelt<fn::conj, 1, real, complex>("conj"),
            spelt<fn::cos, 1, real, real>("cos"),
            spelt<fn::cosh, 1, real, real>("cosh"),
            spelt<fn::exp, 1, real, complex>("exp"),
            spelt<fn::floor, 1, real, real>("floor"),
            spelt<fn::hypot, 2, real, real>("hypot"),
            spelt<fn::imaginary_part, 1, complex, complex>("imag"),
            spelt<fn::truncate, 1, integer, real>("int"),
            spelt<fn::is_nan, 1, complex, complex>("isnan"),
            spelt<fn::log, 1, real, complex>("log"),
            spelt<fn::log10, 1, real, real>("log10"),
            spelt<fn::log2, 1, real, real>("log2"),
            spelt<fn::max, 2, integer, real>("max"),
            spelt<fn::min, 2, integer, real>("min"),
            spelt<fn::norm, 1, real, complex>("norm"),
            spelt<fn::polar, 2, real, real>("polar"),
            spelt<fn::pow, 2, real, complex>("pow"),
            spelt<fn::real_part, 1, complex, complex>("real"),
            spelt<fn::round, 1, real, real>("round"),
            spelt<fn::sin, 1, real, real>("sin"),
            spelt<fn::sinh, 1, real, real>("sinh"),
            spelt<fn::sqrt, 1, real, complex>("sqrt"),
            spelt<fn::tan, 1, real, real>("tan"),
            spelt<fn::tanh, 1, real, real>("tanh"),
        },
        spelt<fn::pow, 2, real, complex>("**"),
        spelt<fn::is_zero, 1, integer, real>("?"),
        spelt<fn::choose, 3, integer, complex>("?"),
        { overload_of<fn::as_real, integer>(std::make_index_sequence<1>()),
          overload_of<fn::as_complex, real>(std::make_index_sequence<1>()) }
    };
    return *table;
}

} // namespace gr::cuda::dsp
