// SPDX-License-Identifier: GPL-3.0-or-later
#include "block_binding.h"
#include "docs.h"

#include <gnuradio/cuda/recording_sink.h>
#include <gnuradio/cuda/recording_source.h>

#include <pybind11/stl/filesystem.h>

namespace gr::cuda::bindings {
namespace {

//! Opening a pipe may wait for its other end, which may be a Python thread.
template <class Block, class... Arguments>
auto made_without_gil(std::shared_ptr<Block> (*make)(Arguments...))
{
    return py::init([make](Arguments... arguments) {
        const py::gil_scoped_release released;
        return make(arguments...);
    });
}

} // namespace

void bind_recording_source(py::module_& m)
{
    bind_class<recording_source>(m, "recording_source", docs::recording_source)
        .def(made_without_gil(&recording_source::make),
             "path"_a,
             "format"_a = "",
             "rate"_a = py::none(),
             "center"_a = py::none(),
             "start"_a = 0,
             "length"_a = 0,
             "repeat"_a = false)
        .def("sample_rate", &recording_source::sample_rate)
        .def("center_freq", &recording_source::center_freq)
        .def("channels", &recording_source::channels)
        .def("length", &recording_source::length)
        .def("position", &recording_source::position)
        .def("seek", &recording_source::seek, "seek_point"_a, "whence"_a = SEEK_SET);
}

void bind_recording_sink(py::module_& m)
{
    bind_class<recording_sink>(m, "recording_sink", docs::recording_sink)
        .def(made_without_gil(&recording_sink::make),
             "path"_a,
             "format"_a = "",
             "rate"_a = py::none(),
             "center"_a = py::none(),
             "channels"_a = 1)
        .def("clipped", &recording_sink::clipped, without_gil())
        .def("samples_written", &recording_sink::samples_written);
}

} // namespace gr::cuda::bindings
