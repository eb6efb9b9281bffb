// SPDX-License-Identifier: GPL-3.0-or-later
#include "runtime/arguments.h"

#include <gnuradio/cuda/cuda_error.h>

#include <pybind11/pybind11.h>

namespace gr::cuda::bindings {

namespace {

//! The message may hold a path, which need not be UTF-8.
void raise_as(pybind11::handle type, const std::exception& cause)
{
    const auto message =
        pybind11::bytes(cause.what()).attr("decode")("utf-8", "backslashreplace");
    PyErr_SetObject(type.ptr(), message.ptr());
}

} // namespace

// Which of these a stock block raises varies with the block, the argument and the
// release.
void bind_argument_error(pybind11::module_& m)
{
    using pybind11::handle;
    const auto bases = pybind11::make_tuple(handle(PyExc_ValueError),
                                            handle(PyExc_RuntimeError),
                                            handle(PyExc_IndexError),
                                            handle(PyExc_TypeError),
                                            handle(PyExc_ZeroDivisionError));
    static const handle argument_error =
        pybind11::exception<bad_argument>(m, "ArgumentError", bases).release();
    argument_error.attr("__doc__") = "A bad argument. It is a ValueError, and each type "
                                     "that stock blocks raise for one.";
    pybind11::register_exception_translator([](std::exception_ptr thrown) {
        try {
            std::rethrow_exception(std::move(thrown));
        } catch (const bad_argument& cause) {
            raise_as(argument_error, cause);
        } catch (const error& cause) {
            raise_as(PyExc_RuntimeError, cause);
        }
    });
}

} // namespace gr::cuda::bindings
