// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/api.h>
#include <gnuradio/gr_complex.h>
#include <gnuradio/hier_block2.h>

namespace gr::cuda {

/*!
 * \brief A timing offset, multipath, a frequency offset and Gaussian noise, in that
 * order.
 *
 * The frequency is in turns a sample, and \p epsilon is the inputs for each output. The
 * noise is that of fastnoise_source_c with the same seed.
 */
class CUDA_API channel_model : public hier_block2
{
public:
    using sptr = std::shared_ptr<channel_model>;

    static sptr make(double noise_voltage = 0.0,
                     double frequency_offset = 0.0,
                     double epsilon = 1.0,
                     const std::vector<gr_complex>& taps = { 1 },
                     double noise_seed = 0,
                     bool block_tags = false);

    virtual void set_noise_voltage(double noise_voltage) = 0;
    virtual void set_frequency_offset(double frequency_offset) = 0;
    virtual void set_taps(const std::vector<gr_complex>& taps) = 0;
    virtual void set_timing_offset(double epsilon) = 0;

    //! That of each part, the given voltage / √2, as the stock block has it.
    virtual double noise_voltage() const = 0;
    virtual double frequency_offset() const = 0;
    //! Padded with zeros to two, as the stock block has them.
    virtual std::vector<gr_complex> taps() const = 0;
    virtual double timing_offset() const = 0;

protected:
    using hier_block2::hier_block2;
};

} // namespace gr::cuda
