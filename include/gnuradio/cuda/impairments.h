// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

/*!
 * \brief A radio's faults: phase noise, distortion, I/Q imbalance and a DC offset.
 *
 * They arise around \p freq_offset, in turns a sample. \p phase_noise_mag and \p magbal
 * are in dB, and \p phasebal in degrees. \p gamma weighs the distortion of the second
 * order, and \p beta that of the third.
 */
class CUDA_API impairments : public sync_block
{
public:
    using sptr = std::shared_ptr<impairments>;

    static sptr make(double phase_noise_mag = 0,
                     double magbal = 0,
                     double phasebal = 0,
                     double q_ofs = 0,
                     double i_ofs = 0,
                     double freq_offset = 0,
                     gr_complex gamma = 0,
                     gr_complex beta = 0);

    virtual double get_phase_noise_mag() const = 0;
    virtual void set_phase_noise_mag(double phase_noise_mag) = 0;
    virtual double get_magbal() const = 0;
    virtual void set_magbal(double magbal) = 0;
    virtual double get_phasebal() const = 0;
    virtual void set_phasebal(double phasebal) = 0;
    virtual double get_q_ofs() const = 0;
    virtual void set_q_ofs(double q_ofs) = 0;
    virtual double get_i_ofs() const = 0;
    virtual void set_i_ofs(double i_ofs) = 0;
    virtual double get_freq_offset() const = 0;
    virtual void set_freq_offset(double freq_offset) = 0;
    virtual gr_complex get_gamma() const = 0;
    virtual void set_gamma(gr_complex gamma) = 0;
    virtual gr_complex get_beta() const = 0;
    virtual void set_beta(gr_complex beta) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
