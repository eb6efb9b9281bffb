// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

/*!
 * \brief A polyphase channelizer: one stream in, and a vector of all channels out.
 *
 * Channel k is centred on k / numchans of the sample rate.
 */
class CUDA_API channelizer_ccf : public block
{
public:
    using sptr = std::shared_ptr<channelizer_ccf>;

    //! \param oversample_rate numchans / i, for a whole i from 1 to numchans
    static sptr
    make(int numchans, const std::vector<float>& taps, float oversample_rate = 1.0F);

    //! The taps of each of the \p numchans filters.
    virtual std::vector<std::vector<float>> taps() const = 0;
    virtual void set_taps(const std::vector<float>& taps) = 0;
    //! Index i of the output gets channel newmap[i], and later indices their own.
    virtual void set_channel_map(const std::vector<int>& newmap) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
