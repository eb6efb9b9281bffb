// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/display_sink.h>

namespace gr::cuda {

//! A fading density plot of every sample.
class CUDA_API constellation_sink_c : public display_sink
{
public:
    using sptr = std::shared_ptr<constellation_sink_c>;

    //! \param extent each axis runs from -extent to extent
    //! \param frame_rate 0 to draw only on demand
    static sptr make(double extent = 2,
                     const std::string& name = "",
                     bool headless = false,
                     int width = 720,
                     int height = 720,
                     double frame_rate = 60);

    virtual double extent() = 0;
    //! Clears the plot.
    virtual void set_extent(double extent) = 0;

protected:
    using display_sink::display_sink;
};

} // namespace gr::cuda
