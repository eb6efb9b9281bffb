// SPDX-License-Identifier: GPL-3.0-or-later
#include "block_binding.h"

#include <gnuradio/cuda/backend.h>
#include <gnuradio/cuda/complex_to_mag_squared.h>
#include <gnuradio/cuda/copy.h>
#include <gnuradio/cuda/cuda_error.h>
#include <gnuradio/cuda/head.h>
#include <gnuradio/cuda/interleaved_uchar_to_complex.h>
#include <gnuradio/cuda/multiply_const.h>
#include <gnuradio/cuda/noise_source.h>
#include <gnuradio/cuda/null_sink.h>
#include <gnuradio/cuda/null_source.h>

namespace gr::cuda::bindings {
namespace {

void bind_runtime(py::module_& m)
{
    m.def("backend",
          &backend,
          "The backend that runs this process's blocks: 'cuda' or 'cpu'.");
    m.def(
        "check_errors",
        &check_errors,
        "Raises RuntimeError with the first failure of a running block since the last "
        "call.\n"
        "A failure ends its flowgraph, but run() returns normally: call this after it.");
}

void bind_sources(py::module_& m)
{
    bind_block<null_source>(m, "null_source", "Endless zeros.", "sizeof_stream_item"_a);
    bind_block<noise_source_c>(
        m,
        "noise_source_c",
        "Uniform or Gaussian noise. A seed other than 0 fixes the stream.",
        "type"_a,
        "ampl"_a,
        "seed"_a = 0)
        .def("type", &noise_source_c::type)
        .def("set_type", &noise_source_c::set_type, "type"_a)
        .def("amplitude", &noise_source_c::amplitude)
        .def("set_amplitude", &noise_source_c::set_amplitude, "ampl"_a);
}

void bind_stream(py::module_& m)
{
    bind_block<copy>(
        m, "copy", "Copies its inputs, or drops them while disabled.", "itemsize"_a)
        .def("enabled", &copy::enabled)
        .def("set_enabled", &copy::set_enabled, "enable"_a);
    bind_block<head>(m,
                     "head",
                     "Passes the first nitems items, then ends the flowgraph.",
                     "sizeof_stream_item"_a,
                     "nitems"_a)
        .def("reset", &head::reset)
        .def("set_length", &head::set_length, "nitems"_a);
    bind_block<null_sink>(m, "null_sink", "Drops its inputs.", "sizeof_stream_item"_a);
}

void bind_pointwise(py::module_& m)
{
    bind_block<multiply_const_cc>(
        m, "multiply_const_cc", "out = in * k", "k"_a, "vlen"_a = 1)
        .def("k", &multiply_const_cc::k)
        .def("set_k", &multiply_const_cc::set_k, "k"_a);
    bind_block<complex_to_mag_squared>(
        m, "complex_to_mag_squared", "out = |in|²", "vlen"_a = 1);
    bind_block<interleaved_uchar_to_complex>(
        m,
        "interleaved_uchar_to_complex",
        "Unsigned I and Q bytes to (byte - 127.5) / scale_factor.",
        "vector_input"_a = false,
        "scale_factor"_a = 1.0F)
        .def("set_scale_factor",
             &interleaved_uchar_to_complex::set_scale_factor,
             "new_value"_a);
}

} // namespace

PYBIND11_MODULE(cuda_python, m)
{
    py::module_::import("gnuradio.gr");
    py::module_::import("gnuradio.analog"); // noise_type_t
    bind_runtime(m);
    bind_sources(m);
    bind_stream(m);
    bind_pointwise(m);
}

} // namespace gr::cuda::bindings
