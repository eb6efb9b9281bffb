// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

/*!
 * \brief A polyphase synthesizer: up to numchans streams in, and one at numchans times
 * their rate out.
 *
 * Channel k is centred on k / numchans of the output's rate. With twox there are twice as
 * many channels, half as far apart.
 */
class CUDA_API pfb_synthesizer_ccf : public block
{
public:
    using sptr = std::shared_ptr<pfb_synthesizer_ccf>;

    //! \param taps a low-pass at the output's rate
    static sptr make(int numchans, const std::vector<float>& taps, bool twox = false);

    //! The taps of each filter, of which there is one for each channel.
    virtual std::vector<std::vector<float>> taps() const = 0;
    virtual void set_taps(const std::vector<float>& taps) = 0;
    virtual void print_taps() = 0;

    virtual std::vector<int> channel_map() const = 0;
    //! Input i goes to channel map[i]. A later input keeps its own, unless that is taken.
    virtual void set_channel_map(const std::vector<int>& map) = 0;

    //! numchans. Any other is refused.
    virtual unsigned interpolation() const = 0;
    virtual void set_interpolation(unsigned interpolation) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
