// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/control_loop.h>

namespace gr::cuda {

/*!
 * Centres a pulse-shaped signal by the power at its band's edges, and delays it by
 * \p filter_size items. The optional outputs are its frequency, phase and error.
 */
class CUDA_API fll_band_edge_cc : public control_loop
{
public:
    using sptr = std::shared_ptr<fll_band_edge_cc>;

    //! \param channels the length of the vectors on all ports; each index is a stream
    static sptr make(float samps_per_sym,
                     float rolloff,
                     int filter_size,
                     float bandwidth,
                     int channels = 1);

    virtual float samples_per_symbol() const = 0;
    virtual float rolloff() const = 0;
    virtual int filter_size() const = 0;
    virtual void set_samples_per_symbol(float sps) = 0;
    virtual void set_rolloff(float rolloff) = 0;
    //! The delay stays as it was when the block first ran.
    virtual void set_filter_size(int filter_size) = 0;
    virtual void print_taps() const = 0;

protected:
    using control_loop::control_loop;
};

} // namespace gr::cuda
