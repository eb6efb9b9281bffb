// SPDX-License-Identifier: GPL-3.0-or-later
#include "block_binding.h"
#include "docs.h"

#include <gnuradio/cuda/constellation_sink_c.h>
#include <gnuradio/cuda/image_sink_f.h>
#include <gnuradio/cuda/pi_sink.h>
#include <gnuradio/cuda/spectrum_sink_c.h>
#include <gnuradio/cuda/time_sink.h>
#include <gnuradio/cuda/vector_plot_sink_f.h>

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

//! The last three of its arguments are the same for all.
template <class Sink, class... Arguments>
auto bind_chart(py::module_& m,
                const char* name,
                const char* doc,
                const Arguments&... arguments)
{
    return bind_display<Sink>(m,
                              name,
                              doc,
                              arguments...,
                              "headless"_a = false,
                              "width"_a = 1280,
                              "height"_a = 720)
        .def("enable_autoscale", &Sink::enable_autoscale, "en"_a = true, without_gil())
        .def("set_y_label", &Sink::set_y_label, "label"_a, "unit"_a = "", without_gil());
}

template <class Sink, class... Arguments>
auto bind_trace_sink(py::module_& m,
                     const char* name,
                     const char* doc,
                     const Arguments&... arguments)
{
    const without_gil waits;
    return bind_chart<Sink>(
               m, name, doc, arguments..., "name"_a = "", "nconnections"_a = 1)
        .def("set_y_axis", &Sink::set_y_axis, "min"_a, "max"_a, waits)
        .def("set_line_label", &Sink::set_line_label, "which"_a, "label"_a, waits)
        .def("set_line_labels", &Sink::set_line_labels, "labels"_a, waits)
        .def("enable_max_hold", &Sink::enable_max_hold, "en"_a = true, waits)
        .def("enable_min_hold", &Sink::enable_min_hold, "en"_a = true, waits)
        .def("clear_holds", &Sink::clear_holds, waits)
        .def("line", &Sink::line, "which"_a = 0, waits)
        .def("max_hold", &Sink::max_hold, "which"_a = 0, waits)
        .def("min_hold", &Sink::min_hold, "which"_a = 0, waits);
}

template <class Sink>
void bind_time_sink(py::module_& m, const char* name)
{
    bind_trace_sink<Sink>(
        m, name, docs::time_sink, "size"_a = 1024.0, "samp_rate"_a = 1.0)
        .def("set_samp_rate", &Sink::set_samp_rate, "samp_rate"_a, without_gil())
        .def("set_trigger_mode",
             &Sink::set_trigger_mode,
             "mode"_a,
             "slope"_a = 0,
             "level"_a = 0.0F,
             "delay"_a = 0.0,
             "channel"_a = 0,
             "tag_key"_a = "",
             without_gil());
}

void bind_charts(py::module_& m)
{
    const without_gil waits;
    bind_time_sink<time_sink_f>(m, "time_sink_f");
    bind_time_sink<time_sink_c>(m, "time_sink_c");
    m.attr("TRIG_MODE_FREE") = int{ TRIG_MODE_FREE };
    m.attr("TRIG_MODE_AUTO") = int{ TRIG_MODE_AUTO };
    m.attr("TRIG_MODE_NORM") = int{ TRIG_MODE_NORM };
    m.attr("TRIG_MODE_TAG") = int{ TRIG_MODE_TAG };
    m.attr("TRIG_SLOPE_POS") = int{ TRIG_SLOPE_POS };
    m.attr("TRIG_SLOPE_NEG") = int{ TRIG_SLOPE_NEG };

    using vectors = vector_plot_sink_f;
    bind_trace_sink<vectors>(m,
                             "vector_plot_sink_f",
                             docs::vector_plot_sink_f,
                             "vlen"_a = 1024,
                             "x_start"_a = 0.0,
                             "x_step"_a = 1.0,
                             "x_axis_label"_a = "",
                             "y_axis_label"_a = "")
        .def("set_x_axis", &vectors::set_x_axis, "start"_a, "step"_a, waits)
        .def("set_x_label", &vectors::set_x_label, "label"_a, "unit"_a = "", waits)
        .def("set_vec_average", &vectors::set_vec_average, "avg"_a, waits);

    using images = image_sink_f;
    bind_chart<images>(m,
                       "image_sink_f",
                       docs::image_sink_f,
                       "rows"_a = 64,
                       "columns"_a = 64,
                       "name"_a = "")
        .def("set_x_axis", &images::set_x_axis, "start"_a, "step"_a, waits)
        .def("set_y_axis", &images::set_y_axis, "start"_a, "step"_a, waits)
        .def("set_x_label", &images::set_x_label, "label"_a, "unit"_a = "", waits)
        .def("set_intensity_label",
             &images::set_intensity_label,
             "label"_a,
             "unit"_a = "",
             waits)
        .def("set_intensity_range", &images::set_intensity_range, "min"_a, "max"_a, waits)
        .def(
            "cells", &images::cells, waits, "The matrix that the next frame would show.");
}

} // namespace

PYBIND11_MODULE(display_python, m)
{
    py::module_::import("gnuradio.gr");
    bind_scene_sinks(m);
    bind_charts(m);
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
