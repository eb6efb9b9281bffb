// SPDX-License-Identifier: GPL-3.0-or-later
#include "block_binding.h"
#include "docs.h"

#include <gnuradio/cuda/constellation_sink_c.h>
#include <gnuradio/cuda/pi_sink.h>
#include <gnuradio/cuda/spectrum_sink_c.h>

namespace gr::cuda::bindings {
namespace {

template <class Sink>
py::object frame_as_array(Sink& sink)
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

template <class Sink, class... Arguments>
auto bind_display(py::module_& m,
                  const char* name,
                  const char* doc,
                  const Arguments&... arguments)
{
    return bind_block<Sink>(m, name, doc, arguments..., "frame_rate"_a = 60.0)
        .def("frame",
             &frame_as_array<Sink>,
             "Draws a frame: a uint8 array of height × width × RGBA.")
        .def("save_png", &Sink::save_png, "path"_a, without_gil())
        .def("frames_drawn", &Sink::frames_drawn)
        .def("samples", &Sink::samples, without_gil(), "How many it has finished with.")
        .def("paused", &Sink::paused)
        .def("set_paused",
             &Sink::set_paused,
             "paused"_a,
             "Holds the picture, not the stream.")
        .def("has_open_window", &Sink::has_open_window)
        .def("shares_memory", &Sink::shares_memory);
}

void bind_scene_sinks(py::module_& m)
{
    using spectrum = spectrum_sink_c;
    py::module_::import("gnuradio.fft"); // win_type
    bind_display<spectrum>(m,
                           "spectrum_sink_c",
                           docs::spectrum_sink_c,
                           "fftsize"_a = 4096,
                           "wintype"_a = fft::window::WIN_BLACKMAN_HARRIS,
                           "fc"_a = 0.0,
                           "bw"_a = 1e6,
                           "name"_a = "",
                           "time_span"_a = 10.0,
                           "headless"_a = false,
                           "width"_a = 1280,
                           "height"_a = 720)
        .def("set_frequency_range",
             &spectrum::set_frequency_range,
             "centerfreq"_a,
             "bandwidth"_a,
             without_gil())
        .def("center_freq", &spectrum::center_freq, without_gil())
        .def("set_y_axis", &spectrum::set_y_axis, "min"_a, "max"_a, without_gil())
        .def(
            "enable_autoscale", &spectrum::enable_autoscale, "en"_a = true, without_gil())
        .def("clear_max_hold", &spectrum::clear_max_hold, without_gil())
        .def("max_hold", &spectrum::max_hold, without_gil(), "Each bin's peak, in dBFS.")
        .def("mean_spectrum",
             &spectrum::mean_spectrum,
             without_gil(),
             "Each bin's mean, in dBFS.");
    bind_display<constellation_sink_c>(m,
                                       "constellation_sink_c",
                                       docs::constellation_sink_c,
                                       "extent"_a = 2.0,
                                       "name"_a = "",
                                       "headless"_a = false,
                                       "width"_a = 720,
                                       "height"_a = 720)
        .def("extent", &constellation_sink_c::extent, without_gil())
        .def("set_extent", &constellation_sink_c::set_extent, "extent"_a, without_gil());
}

} // namespace

PYBIND11_MODULE(display_python, m)
{
    py::module_::import("gnuradio.gr");
    bind_scene_sinks(m);
    const without_gil waits;
    bind_block<pi_sink>(m,
                        "pi_sink",
                        docs::pi_sink,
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
             &frame_as_array<pi_sink>,
             "Draws a frame: a uint8 array of height × width × RGBA.")
        .def("save_png", &pi_sink::save_png, "path"_a, waits)
        .def("frames_drawn", &pi_sink::frames_drawn)
        .def("shares_memory",
             &pi_sink::shares_memory,
             "Whether Vulkan draws from the ring itself.");
}

} // namespace gr::cuda::bindings
