// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/control_loop.h>

namespace gr::cuda {

/*!
 * Takes the carrier off PSK of 2, 4 or 8 points. The optional outputs are its frequency,
 * phase and error. A `phase_est` tag sets the phase, and a message to `noise` the noise's
 * power in dB, for \p use_snr.
 */
class CUDA_API costas_loop_cc : public control_loop
{
public:
    using sptr = std::shared_ptr<costas_loop_cc>;

    //! \param channels the length of the vectors on all ports; each index is a stream
    static sptr
    make(float loop_bw, unsigned order, bool use_snr = false, int channels = 1);

    //! The first channel's last. This waits for the work queued so far.
    virtual float error() const = 0;

protected:
    using control_loop::control_loop;
};

} // namespace gr::cuda
