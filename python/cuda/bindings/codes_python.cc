// SPDX-License-Identifier: GPL-3.0-or-later
#include "codes.h"

#include <gnuradio/cuda/extended_decoder.h>
#include <gnuradio/cuda/extended_encoder.h>

namespace gr::cuda::bindings {
namespace {

//! As in gnuradio.fec, it is both NAME.make() and NAME_make().
template <class Code, class... States>
void bind_code(py::module_& m,
               const std::string& name,
               const char* doc,
               const States&... states)
{
    py::class_<Code>(m, name.c_str(), doc)
        .def_static("make",
                    &Code::make,
                    "frame_size"_a,
                    "k"_a,
                    "rate"_a,
                    "polys"_a,
                    states...,
                    "mode"_a = CC_STREAMING,
                    "padded"_a = false,
                    doc);
    m.attr((name + "_make").c_str()) = m.attr(name.c_str()).attr("make");
}

} // namespace

void bind_coders(py::module_& m)
{
    py::module_::import("gnuradio.fec");
    bind_code<cc_encoder>(
        m,
        "cc_encoder",
        "A convolutional code for cuda.extended_encoder, or a stock block.",
        "start_state"_a = 0);
    bind_code<cc_decoder>(
        m,
        "cc_decoder",
        "A convolutional code for cuda.extended_decoder, or a stock block.",
        "start_state"_a = 0,
        "end_state"_a = -1);
    // The classes in _codes.py hold one of these, or else the stock block.
    bind_block<extended_encoder>(m, "_extended_encoder", "")
        .def_static("accepts", &extended_encoder::accepts);
    bind_block<extended_decoder>(m, "_extended_decoder", "")
        .def_static("accepts", &extended_decoder::accepts);
}

} // namespace gr::cuda::bindings
