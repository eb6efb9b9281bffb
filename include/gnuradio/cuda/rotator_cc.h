// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

/*!
 * \brief Multiplies by a tone, from a 64-bit phase that does not drift.
 *
 * The message port `cmd` takes a dict of `inc` and perhaps the `offset` at which it
 * applies.
 */
class CUDA_API rotator_cc : public sync_block
{
public:
    using sptr = std::shared_ptr<rotator_cc>;

    //! \param phase_inc radians a sample
    //! \param tag_inc_updates whether a `rot_phase_inc` tag marks each message's change
    static sptr make(double phase_inc = 0.0, bool tag_inc_updates = false);

    virtual void set_phase_inc(double phase_inc) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
