// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/display_sink.h>
#include <gnuradio/fft/window.h>

namespace gr::cuda {

/*!
 * \brief A live spectrum with max hold and persistence, above a waterfall.
 *
 * A click sends the pair (`freq`, Hz) from the message port `freq`. The same message to
 * the input `freq`, or an `rx_freq` tag, retunes the axis.
 */
class CUDA_API spectrum_sink_c : public display_sink
{
public:
    using sptr = std::shared_ptr<spectrum_sink_c>;

    /*!
     * \param fftsize from 64 to 2^20
     * \param fc the centre frequency
     * \param bw the sample rate
     * \param time_span the seconds in the waterfall; 0 for the whole stream
     * \param frame_rate 0 to draw only on demand
     */
    static sptr make(int fftsize = 4096,
                     fft::window::win_type wintype = fft::window::WIN_BLACKMAN_HARRIS,
                     double fc = 0,
                     double bw = 1e6,
                     const std::string& name = "",
                     double time_span = 10,
                     bool headless = false,
                     int width = 1280,
                     int height = 720,
                     double frame_rate = 60);

    //! A change clears the max hold.
    virtual void set_frequency_range(double centerfreq, double bandwidth) = 0;
    virtual double center_freq() = 0;

    //! In dBFS. It turns the automatic range off.
    virtual void set_y_axis(double min, double max) = 0;
    virtual void enable_autoscale(bool en = true) = 0;

    virtual void clear_max_hold() = 0;

    //! Each bin in dBFS, from the lowest frequency up, since the max hold was cleared.
    //! Empty before the first whole frame.
    virtual std::vector<float> max_hold() = 0;
    virtual std::vector<float> mean_spectrum() = 0;

protected:
    using display_sink::display_sink;
};

} // namespace gr::cuda
