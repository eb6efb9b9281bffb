// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/formula/formula_operations.h"

#include <map>
#include <string>

namespace gr::cuda::dsp {

//! A value of a formula. Those that it is given come first, and then one for each step.
struct term {
    size_t number;
    value_kind kind;
};

using named_terms = std::map<std::string, term, std::less<>>;

struct formula_step {
    const formula_overload* function; //!< null for a constant
    std::vector<size_t> operands;
    formula_value constant;
};

struct translation {
    size_t given = 0; //!< values
    std::vector<formula_step> steps;
    size_t operations = 0; //!< that the formula spells
    term result{};
};

/*!
 * Translates \p formula, which is given \p names, numbered from 0, and whose result may
 * be as wide as \p widest. None of its text reaches the translation. \throws
 * std::invalid_argument that points at a mistake
 */
translation
translate(std::string_view formula, const named_terms& names, value_kind widest);

} // namespace gr::cuda::dsp
