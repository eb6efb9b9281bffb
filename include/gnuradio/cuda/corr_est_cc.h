// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>
#include <gnuradio/digital/corr_est_cc.h>

namespace gr::cuda {

/*!
 * \brief Finds a sync word by correlation, and tags it with estimates for the loops.
 *
 * The first output is the input, delayed by the length of the word. The optional second
 * is the correlation. A peak is tagged `corr_start`, and the item `mark_delay` later
 * `phase_est`, `time_est`, `corr_est` and `amp_est`. To know a peak, an item comes out
 * once the next has come in, or the stream has ended.
 */
class CUDA_API corr_est_cc : public block
{
public:
    using sptr = std::shared_ptr<corr_est_cc>;

    /*!
     * \param symbols the word's samples, as they arrive
     * \param sps samples per symbol. Peaks are at least so far apart.
     * \param threshold if absolute, a share of the power of the word's own peak. If
     *        dynamic, 1 less the chance of a false alarm at an item of noise.
     */
    static sptr make(const std::vector<gr_complex>& symbols,
                     float sps,
                     unsigned mark_delay,
                     float threshold = 0.9,
                     digital::tm_type threshold_method = digital::THRESHOLD_ABSOLUTE);

    virtual std::vector<gr_complex> symbols() const = 0;
    virtual void set_symbols(const std::vector<gr_complex>& symbols) = 0;

    //! It is less than the length of the word, whatever was set.
    virtual unsigned mark_delay() const = 0;
    virtual void set_mark_delay(unsigned mark_delay) = 0;

    //! The power that a peak must exceed. If dynamic, it waits for the work queued so
    //! far.
    virtual float threshold() const = 0;
    virtual void set_threshold(float threshold) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
