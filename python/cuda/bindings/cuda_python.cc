// SPDX-License-Identifier: GPL-3.0-or-later
#include "block_binding.h"
#include "codes.h"

#include "blocks/sources/resident_source.h"
#include "runtime/kernel_order.h"

#include <gnuradio/cuda/backend.h>
#include <gnuradio/cuda/cuda_error.h>
#include <gnuradio/cuda/report.h>
#include <gnuradio/hier_block2.h>

namespace gr::cuda::bindings {
namespace {

void bind_runtime(py::module_& m)
{
    m.def("backend",
          &backend,
          "The backend that runs this process's blocks: 'cuda' or 'cpu'.");
    m.def(
        "check_errors",
        [](const py::object& graph) {
            if (graph.is_none()) {
                return check_errors();
            }
            // Python's top_block and hier_block2 wrap the C++ ones.
            const auto wrapped = py::getattr(graph, "_impl", graph);
            if (!py::isinstance<hier_block2>(wrapped)) {
                throw py::type_error("graph must be a top_block or a hier_block2");
            }
            check_errors_of(wrapped.cast<hier_block2_sptr>());
        },
        "graph"_a = py::none(),
        "Raises RuntimeError with the first failure of a running block since the last "
        "call,\n"
        "and any others after it. With a graph, only its blocks count.\n"
        "A failure ends its flowgraph, but run() returns normally: call this after it.");
    m.def(
        "report",
        &report,
        "A table of where the time goes, in the flowgraphs that are running or else the\n"
        "last that ran. It ends with a sentence that names the bottleneck.");
    m.def("_compile_at_once", &kernel_order::exchange_at_once);
    m.def("_resident_source",
          [](bool on_device, int item_size, const py::bytes& pattern) {
              return resident_source(
                  on_device ? side::device : side::host, item_size, std::string(pattern));
          });
}

} // namespace

PYBIND11_MODULE(cuda_python, m)
{
    py::module_::import("gnuradio.gr");
    py::module_::import("gnuradio.analog");  // noise_type_t and gr_waveform_t
    py::module_::import("gnuradio.digital"); // constellations
    bind_runtime(m);
    bind_argument_error(m);
    bind_catalog(m);
    bind_coders(m);
    bind_gateway(m);
}

} // namespace gr::cuda::bindings
