// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>
#include <gnuradio/digital/constellation.h>
#include <gnuradio/digital/interpolating_resampler_type.h>
#include <gnuradio/digital/timing_error_detector_type.h>

namespace gr::cuda {

/*!
 * Finds a signal's symbol clock, and gives \p osps samples for each symbol. The optional
 * outputs are its error, and its present and average period. A `time_est` or `clock_est`
 * tag sets the clock.
 */
template <class T>
class CUDA_API symbol_sync : public block
{
public:
    using sptr = std::shared_ptr<symbol_sync>;

    //! \param channels the length of the vectors on all ports; each index is a stream
    static sptr make(digital::ted_type detector_type,
                     float sps,
                     float loop_bw,
                     float damping_factor = 1,
                     float ted_gain = 1,
                     float max_deviation = 1.5F,
                     int osps = 1,
                     const digital::constellation_sptr& slicer = {},
                     digital::ir_type interp_type = digital::IR_MMSE_8TAP,
                     int n_filters = 128,
                     const std::vector<float>& taps = {},
                     int channels = 1);

    virtual float loop_bandwidth() const = 0;
    virtual float damping_factor() const = 0;
    virtual float ted_gain() const = 0;
    virtual float alpha() const = 0;
    virtual float beta() const = 0;
    virtual float sps() const = 0;

    virtual void set_loop_bandwidth(float omega_n_norm) = 0;
    virtual void set_damping_factor(float zeta) = 0;
    virtual void set_ted_gain(float ted_gain) = 0;
    virtual void set_alpha(float alpha) = 0;
    virtual void set_beta(float beta) = 0;
    //! The clock starts afresh. This waits for the work queued so far.
    virtual void set_sps(float sps) = 0;

protected:
    using device_block::device_block;
};

using symbol_sync_cc = symbol_sync<gr_complex>;
using symbol_sync_ff = symbol_sync<float>;

} // namespace gr::cuda
