// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/analog/sig_source_waveform.h>
#include <gnuradio/cuda/block.h>

namespace gr::cuda {

/*!
 * \brief A periodic wave, from a 64-bit phase that does not drift.
 *
 * The message port `cmd` takes a dict or pair of `freq`, `ampl`, `phase` and `offset`.
 */
template <class T>
class CUDA_API sig_source : public sync_block
{
public:
    using sptr = std::shared_ptr<sig_source>;

    static sptr make(double sampling_freq,
                     analog::gr_waveform_t waveform,
                     double wave_freq,
                     double ampl,
                     T offset = 0,
                     float phase = 0);

    virtual double sampling_freq() const = 0;
    virtual void set_sampling_freq(double sampling_freq) = 0;
    virtual analog::gr_waveform_t waveform() const = 0;
    virtual void set_waveform(analog::gr_waveform_t waveform) = 0;
    virtual double frequency() const = 0;
    virtual void set_frequency(double frequency) = 0;
    virtual double amplitude() const = 0;
    virtual void set_amplitude(double ampl) = 0;
    virtual T offset() const = 0;
    virtual void set_offset(T offset) = 0;
    virtual float phase() const = 0;
    virtual void set_phase(float phase) = 0;

protected:
    using device_block::device_block;
};

using sig_source_b = sig_source<std::int8_t>;
using sig_source_s = sig_source<std::int16_t>;
using sig_source_i = sig_source<std::int32_t>;
using sig_source_f = sig_source<float>;
using sig_source_c = sig_source<gr_complex>;

} // namespace gr::cuda
