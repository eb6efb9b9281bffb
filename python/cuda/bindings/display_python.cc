// SPDX-License-Identifier: GPL-3.0-or-later
#include "block_binding.h"

#include <gnuradio/cuda/pi_sink.h>

namespace gr::cuda::bindings {
namespace {

py::object frame_as_array(pi_sink& sink)
{
    const image picture = [&] {
        const py::gil_scoped_release others_may_run;
        return sink.frame();
    }();
    const py::bytearray pixels(reinterpret_cast<const char*>(picture.rgba.data()),
                               picture.rgba.size());
    return py::module_::import("numpy")
        .attr("frombuffer")(pixels, "uint8")
        .attr("reshape")(picture.height, picture.width, 4);
}

} // namespace

PYBIND11_MODULE(display_python, m)
{
    py::module_::import("gnuradio.gr");
    const py::call_guard<py::gil_scoped_release> waits;
    bind_block<pi_sink>(
        m,
        "pi_sink",
        "Estimates π from points in [-1, 1]², and shows the newest of them.\n\n"
        "max_points (0: no limit) or closing the window ends the flowgraph. The last\n"
        "frame is saved to png_path, if given. The message port 'estimate' sends a\n"
        "dict of pi, standard_error and points.",
        "max_points"_a = 0,
        "headless"_a = false,
        "png_path"_a = "",
        "width"_a = 1120,
        "height"_a = 700,
        "frame_rate"_a = 60.0)
        .def("estimate", &pi_sink::estimate, waits, "NaN until a point has arrived.")
        .def("standard_error", &pi_sink::standard_error, waits)
        .def("points", &pi_sink::points, waits)
        .def("points_inside", &pi_sink::points_inside, waits)
        .def("frame",
             &frame_as_array,
             "Draws a frame: a uint8 array of height × width × RGBA.")
        .def("save_png", &pi_sink::save_png, "path"_a, waits)
        .def("frames_drawn", &pi_sink::frames_drawn)
        .def("shares_memory",
             &pi_sink::shares_memory,
             "Whether Vulkan draws from the ring itself.");
}

} // namespace gr::cuda::bindings
