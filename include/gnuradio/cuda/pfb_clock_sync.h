// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

/*!
 * A matched filter, of which it picks the phase that meets the symbols. The optional
 * outputs are its error, rate and phase. A `time_est` tag sets the complex one's phase.
 */
template <class T>
class CUDA_API pfb_clock_sync : public block
{
public:
    using sptr = std::shared_ptr<pfb_clock_sync>;

    //! \param channels the length of the vectors on all ports; each index is a stream
    static sptr make(double sps,
                     float loop_bw,
                     const std::vector<float>& taps,
                     unsigned filter_size = 32,
                     float init_phase = 0,
                     float max_rate_deviation = 1.5F,
                     int osps = 1,
                     int channels = 1);

    virtual std::vector<std::vector<float>> taps() const = 0;
    virtual std::vector<std::vector<float>> diff_taps() const = 0;
    virtual std::vector<float> channel_taps(int channel) const = 0;
    virtual std::vector<float> diff_channel_taps(int channel) const = 0;
    virtual std::string taps_as_string() const = 0;
    virtual std::string diff_taps_as_string() const = 0;
    virtual void update_taps(const std::vector<float>& taps) = 0;

    virtual float loop_bandwidth() const = 0;
    virtual float damping_factor() const = 0;
    virtual float alpha() const = 0;
    virtual float beta() const = 0;
    virtual void set_loop_bandwidth(float bw) = 0;
    virtual void set_damping_factor(float df) = 0;
    virtual void set_alpha(float alpha) = 0;
    virtual void set_beta(float beta) = 0;
    virtual void set_max_rate_deviation(float m) = 0;
    virtual void update_gains() = 0;

    // The first channel's. These wait for the work queued so far.
    virtual float clock_rate() const = 0;
    virtual float rate() const = 0;
    virtual float error() const = 0;
    virtual float phase() const = 0;

protected:
    using device_block::device_block;
};

using pfb_clock_sync_ccf = pfb_clock_sync<gr_complex>;
using pfb_clock_sync_fff = pfb_clock_sync<float>;

} // namespace gr::cuda
