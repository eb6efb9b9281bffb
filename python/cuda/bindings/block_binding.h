// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sync_decimator.h>

#include <pybind11/complex.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

namespace gr::cuda::bindings {

namespace py = pybind11;
using namespace pybind11::literals;

template <class Block>
using stock_base =
    std::conditional_t<std::is_base_of_v<gr::sync_decimator, Block>,
                       gr::sync_decimator,
                       std::conditional_t<std::is_base_of_v<gr::sync_block, Block>,
                                          gr::sync_block,
                                          gr::block>>;

//! Binds \p Block, with its make() as the constructor and \p arguments as its names.
template <class Block, class... Arguments>
auto bind_block(py::module_& module,
                const char* name,
                const char* doc,
                const Arguments&... arguments)
{
    return py::class_<Block, stock_base<Block>, std::shared_ptr<Block>>(
               module, name, doc, py::multiple_inheritance())
        .def(py::init(&Block::make), arguments...);
}

} // namespace gr::cuda::bindings
