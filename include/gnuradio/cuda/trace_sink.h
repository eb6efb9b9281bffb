// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/display_sink.h>

namespace gr::cuda {

/*!
 * \brief What the time and vector displays share.
 *
 * Each input is a trace, or if it is complex two: its real part and then its imaginary
 * one. A trace has a line, a max hold and a min hold.
 */
class CUDA_API trace_sink : public display_sink
{
public:
    //! It turns the automatic range off.
    virtual void set_y_axis(double min, double max) = 0;
    virtual void enable_autoscale(bool en = true) = 0;

    virtual void set_y_label(const std::string& label, const std::string& unit = "") = 0;
    virtual void set_line_label(int which, const std::string& label) = 0;
    //! From the first trace on. It passes over those that are empty or have no trace.
    virtual void set_line_labels(const std::vector<std::string>& labels) = 0;

    //! Whether they are drawn. They are kept either way.
    virtual void enable_max_hold(bool en = true) = 0;
    virtual void enable_min_hold(bool en = true) = 0;
    virtual void clear_holds() = 0;

    //! A trace's curves as they are now, with NaN where no value has come.
    virtual std::vector<float> line(int which = 0) = 0;
    virtual std::vector<float> max_hold(int which = 0) = 0;
    virtual std::vector<float> min_hold(int which = 0) = 0;

protected:
    using display_sink::display_sink;
};

} // namespace gr::cuda
