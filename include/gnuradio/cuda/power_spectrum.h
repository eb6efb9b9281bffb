// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

/*!
 * \brief Averaged power spectra of a complex stream, in dBFS, as vectors of floats.
 *
 * A tone of amplitude 1 on a bin reads 0, whatever the window.
 */
class CUDA_API power_spectrum : public block
{
public:
    using sptr = std::shared_ptr<power_spectrum>;

    //! \param window empty for a rectangular one
    //! \param overlap the samples that a frame shares with the one before
    //! \param averages the frames whose power is averaged into each output
    //! \param shift puts 0 Hz at index fft_size / 2
    static sptr make(int fft_size,
                     const std::vector<float>& window = {},
                     int overlap = 0,
                     int averages = 1,
                     bool shift = true);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
