// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>
#include <gnuradio/digital/constellation.h>

namespace gr::cuda {

/*!
 * \brief Gives the symbol value that the constellation's decision_maker() would.
 *
 * The constellation must be of one of GNU Radio's own classes. It is read when it is
 * given.
 */
class CUDA_API constellation_decoder_cb : public block
{
public:
    using sptr = std::shared_ptr<constellation_decoder_cb>;

    static sptr make(const digital::constellation_sptr& constellation);

    virtual void set_constellation(const digital::constellation_sptr& constellation) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
