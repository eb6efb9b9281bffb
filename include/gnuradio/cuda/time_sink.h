// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/trace_sink.h>

namespace gr::cuda {

//! These have the values of gr::qtgui's, which serve as well.
enum trigger_mode { TRIG_MODE_FREE, TRIG_MODE_AUTO, TRIG_MODE_NORM, TRIG_MODE_TAG };
enum trigger_slope { TRIG_SLOPE_POS, TRIG_SLOPE_NEG };

/*!
 * \brief A phosphor oscilloscope.
 *
 * It draws every sweep. Its line is the newest whole one, and its holds have a point for
 * each of the phosphor's columns.
 */
template <class T>
class CUDA_API time_sink : public trace_sink
{
public:
    using sptr = std::shared_ptr<time_sink>;

    /*!
     * \param size the samples in a sweep, from 2 to 2^20. With those of a symbol or two,
     * which need not be a whole number, it shows an eye diagram.
     * \param frame_rate 0 to draw only on demand
     */
    static sptr make(double size = 1024,
                     double samp_rate = 1,
                     const std::string& name = "",
                     int nconnections = 1,
                     bool headless = false,
                     int width = 1280,
                     int height = 720,
                     double frame_rate = 60);

    virtual void set_samp_rate(double samp_rate) = 0;

    //! \param delay the seconds of a sweep before its trigger
    //! \param channel the trace that crosses \p level, or whose input has the tag
    virtual void set_trigger_mode(int mode,
                                  int slope = TRIG_SLOPE_POS,
                                  float level = 0,
                                  double delay = 0,
                                  int channel = 0,
                                  const std::string& tag_key = "") = 0;

protected:
    using trace_sink::trace_sink;
};

using time_sink_f = time_sink<float>;
using time_sink_c = time_sink<gr_complex>;

} // namespace gr::cuda
