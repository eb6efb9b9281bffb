// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/trace_sink.h>

namespace gr::cuda {

//! Plots vectors, as gr::qtgui::vector_sink_f does. Its line is their running
//! average.
class CUDA_API vector_plot_sink_f : public trace_sink
{
public:
    using sptr = std::shared_ptr<vector_plot_sink_f>;

    //! \param vlen from 1 to 2^20
    //! \param frame_rate 0 to draw only on demand
    static sptr make(int vlen = 1024,
                     double x_start = 0,
                     double x_step = 1,
                     const std::string& x_axis_label = "",
                     const std::string& y_axis_label = "",
                     const std::string& name = "",
                     int nconnections = 1,
                     bool headless = false,
                     int width = 1280,
                     int height = 720,
                     double frame_rate = 60);

    // NOLINTBEGIN(bugprone-virtual-near-miss): they are not set_y_axis() and
    // set_y_label()
    virtual void set_x_axis(double start, double step) = 0;
    virtual void set_x_label(const std::string& label, const std::string& unit = "") = 0;
    // NOLINTEND(bugprone-virtual-near-miss)

    //! The weight of each new vector, above 0. With 1, as at first, the line is the
    //! newest.
    virtual void set_vec_average(float avg) = 0;

protected:
    using trace_sink::trace_sink;
};

} // namespace gr::cuda
