// SPDX-License-Identifier: GPL-3.0-or-later
#include "block_binding.h"
#include "docs.h"

#include <gnuradio/cuda/expression.h>

namespace gr::cuda::bindings {
namespace {

expression::type type_from(const py::handle& given)
{
    using type = expression::type;
    const std::map<std::string, type> types{
        { "complex64", type::complex64 }, { "float32", type::float32 },
        { "int32", type::int32 },         { "int16", type::int16 },
        { "int8", type::int8 },           { "uint8", type::uint8 },
    };
    const std::string name = py::str(py::module_::import("numpy").attr("dtype")(given));
    if (types.count(name) == 0) {
        throw py::value_error("a port's type must be complex64, float32, int32, int16, "
                              "int8 or uint8, not " +
                              name);
    }
    return types.at(name);
}

expression::numbers numbers_from(const std::map<std::string, py::object>& given)
{
    const auto abstract = py::module_::import("numbers");
    expression::numbers numbers;
    for (const auto& [name, value] : given) {
        if (py::isinstance(value, abstract.attr("Real"))) {
            numbers.emplace(name, value.cast<double>());
        } else if (py::isinstance(value, abstract.attr("Complex"))) {
            numbers.emplace(name, value.cast<gr_complex>());
        } else {
            throw py::type_error("the parameter '" + name + "' must be a number");
        }
    }
    return numbers;
}

expression::sptr make_expression(const std::string& formula,
                                 const std::vector<py::object>& in_types,
                                 const py::object& out_type,
                                 const std::map<std::string, py::object>& parameters,
                                 size_t vlen)
{
    std::vector<expression::type> inputs(in_types.size());
    std::transform(in_types.begin(), in_types.end(), inputs.begin(), type_from);
    const auto output = type_from(out_type);
    const auto numbers = numbers_from(parameters);
    const py::gil_scoped_release while_compiling;
    return expression::make(formula, inputs, output, numbers, vlen);
}

py::dict parameters_of(const expression& self)
{
    py::dict values;
    for (const auto& [name, each] : self.parameters()) {
        values[name.c_str()] =
            each.is_complex ? py::cast(each.value) : py::cast(each.value.real());
    }
    return values;
}

} // namespace

void bind_expression(py::module_& m)
{
    bind_class<expression>(m, "expression", docs::expression)
        .def(py::init(&make_expression),
             "formula"_a,
             "in_types"_a,
             "out_type"_a,
             "parameters"_a = py::dict(),
             "vlen"_a = 1)
        .def("parameters", &parameters_of)
        .def(
            "set_parameter",
            [](expression& self, const std::string& name, const py::object& value) {
                self.set_parameters(numbers_from({ { name, value } }));
            },
            "name"_a,
            "value"_a)
        .def(
            "set_parameters",
            [](expression& self, const std::map<std::string, py::object>& changes) {
                self.set_parameters(numbers_from(changes));
            },
            "changes"_a,
            "The changes take effect between the same two items.");
}

} // namespace gr::cuda::bindings
