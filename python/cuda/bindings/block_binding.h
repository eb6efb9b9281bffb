// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

#include <pybind11/complex.h>
#include <pybind11/eval.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

namespace gr::cuda::bindings {

namespace py = pybind11;
using namespace pybind11::literals;

template <class Stock>
Stock* stock_part(device_block<Stock>* block);

template <class Block>
using stock_base = std::remove_pointer_t<decltype(stock_part(std::declval<Block*>()))>;

template <class Block>
auto bind_class(py::module_& module, const std::string& name, const char* doc)
{
    return py::class_<Block, stock_base<Block>, std::shared_ptr<Block>>(
        module, name.c_str(), doc, py::multiple_inheritance());
}

//! Binds \p Block, with its make() as the constructor and \p arguments as its names.
template <class Block, class... Arguments>
auto bind_block(py::module_& module,
                const std::string& name,
                const char* doc,
                const Arguments&... arguments)
{
    return bind_class<Block>(module, name, doc).def(py::init(&Block::make), arguments...);
}

//! For a method that may wait for the GPU, or for work() to let go of its state.
using without_gil = py::call_guard<py::gil_scoped_release>;

//! The value of a Python \p expression, such as `gr.GR_MSB_FIRST`.
inline py::object evaluated(const char* expression)
{
    const py::module_ gnuradio = py::module_::import("gnuradio");
    return py::eval(expression, gnuradio.attr("__dict__").attr("copy")());
}

//! grc/generate/bindings.py writes this. It calls bind_NAME() for a block bound by hand.
void bind_catalog(py::module_& m);

void bind_argument_error(py::module_& m);
void bind_gateway(py::module_& m);

} // namespace gr::cuda::bindings
