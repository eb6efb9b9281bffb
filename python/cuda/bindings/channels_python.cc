// SPDX-License-Identifier: GPL-3.0-or-later
#include "block_binding.h"
#include "docs.h"

#include <gnuradio/cuda/channel_model.h>

namespace gr::cuda::bindings {

void bind_channel_model(py::module_& m)
{
    py::class_<channel_model, hier_block2, channel_model::sptr>(
        m, "channel_model", docs::channel_model, py::multiple_inheritance())
        .def(py::init(&channel_model::make),
             "noise_voltage"_a = 0.0,
             "frequency_offset"_a = 0.0,
             "epsilon"_a = 1.0,
             "taps"_a = std::vector<gr_complex>{ 1 },
             "noise_seed"_a = 0,
             "block_tags"_a = false)
        .def("noise_voltage", &channel_model::noise_voltage)
        .def("set_noise_voltage", &channel_model::set_noise_voltage, "noise_voltage"_a)
        .def("frequency_offset", &channel_model::frequency_offset)
        .def("set_frequency_offset",
             &channel_model::set_frequency_offset,
             "frequency_offset"_a)
        .def("taps", &channel_model::taps)
        .def("set_taps", &channel_model::set_taps, "taps"_a, without_gil())
        .def("timing_offset", &channel_model::timing_offset)
        .def("set_timing_offset",
             &channel_model::set_timing_offset,
             "epsilon"_a,
             without_gil());
}

} // namespace gr::cuda::bindings
