// SPDX-License-Identifier: GPL-3.0-or-later
#include "limiter.h"

#include <pybind11/pybind11.h>

PYBIND11_MODULE(limiter, m)
{
    pybind11::module_::import("gnuradio.gr");
    m.def("on_base", &gr::limiter::on_base, pybind11::arg("level"));
    m.def("with_helpers", &gr::limiter::with_helpers, pybind11::arg("level"));
}
