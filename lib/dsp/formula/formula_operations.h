// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/formula/formula_functions.h"

#include <array>
#include <string_view>
#include <variant>
#include <vector>

// How a formula spells each of formula_functions.h, and what that takes.
namespace gr::cuda::dsp {

//! Each holds the one before.
enum class value_kind { integer, real, complex };

//! Its index is its value_kind.
using formula_value = std::variant<fn::integer, float, fn::complex>;

constexpr size_t most_operands = 3;

//! A function, for operands of one kind.
struct formula_overload {
    const char* type = nullptr; //!< of the struct
    value_kind result{};
    formula_value (*evaluate)(const std::array<formula_value, most_operands>& operands) =
        nullptr;
};

struct formula_operation {
    std::string_view spelling;
    size_t operands;
    value_kind least; //!< the operands are raised to this, or to the widest of them
    value_kind most;
    std::array<formula_overload, 3> by_kind;
    int binding = 0; //!< of a binary operator: the higher goes first
};

struct formula_operations {
    static constexpr int comparison = 3; //!< the binding of one

    static const formula_operations& all();

    std::vector<formula_operation> binary;
    std::vector<formula_operation> unary;
    std::vector<formula_operation> functions;
    formula_operation power;
    formula_operation is_zero;
    formula_operation choice;                //!< its first operand is is_zero's result
    std::array<formula_overload, 2> raising; //!< from each kind to the next
};

} // namespace gr::cuda::dsp
