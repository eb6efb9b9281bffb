// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/display_sink.h>

namespace gr::cuda {

/*!
 * \brief Shows matrices in colours, beside a colour bar.
 *
 * An item is a matrix in row-major order, whose first row is drawn at the bottom. A frame
 * shows each cell's peak since the last frame.
 */
class CUDA_API image_sink_f : public display_sink
{
public:
    using sptr = std::shared_ptr<image_sink_f>;

    //! \p rows and \p columns are up to 65,536 each, and 2^24 cells in all.
    //! \param frame_rate 0 to draw only on demand
    static sptr make(int rows = 64,
                     int columns = 64,
                     const std::string& name = "",
                     bool headless = false,
                     int width = 1280,
                     int height = 720,
                     double frame_rate = 60);

    //! The middle of the first column or row, and the step to the next.
    virtual void set_x_axis(double start, double step) = 0;
    virtual void set_y_axis(double start, double step) = 0;

    virtual void set_x_label(const std::string& label, const std::string& unit = "") = 0;
    virtual void set_y_label(const std::string& label, const std::string& unit = "") = 0;
    virtual void set_intensity_label(const std::string& label,
                                     const std::string& unit = "") = 0;

    //! It turns the automatic range off.
    virtual void set_intensity_range(double min, double max) = 0;
    virtual void enable_autoscale(bool en = true) = 0;

    //! The matrix that the next frame would show, with NaN where no value has come.
    virtual std::vector<float> cells() = 0;

protected:
    using display_sink::display_sink;
};

} // namespace gr::cuda
