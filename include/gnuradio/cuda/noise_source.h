// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/analog/noise_type.h>
#include <gnuradio/cuda/block.h>

namespace gr::cuda {

/*!
 * \brief Noise, scaled as the stock block scales it.
 *
 * A seed gives the same stream whatever the call sizes, though not the stock block's.
 * Seed 0 gives a different stream each time.
 */
template <class T>
class CUDA_API noise_source : public sync_block
{
public:
    using sptr = std::shared_ptr<noise_source>;

    static sptr make(analog::noise_type_t type, float ampl, long seed = 0);

    virtual void set_type(analog::noise_type_t type) = 0;
    virtual void set_amplitude(float ampl) = 0;
    virtual analog::noise_type_t type() const = 0;
    //! For complex noise that of each part, ampl / √2, as the stock block has it.
    virtual float amplitude() const = 0;

protected:
    using device_block::device_block;
};

using noise_source_s = noise_source<std::int16_t>;
using noise_source_i = noise_source<std::int32_t>;
using noise_source_f = noise_source<float>;
using noise_source_c = noise_source<gr_complex>;

} // namespace gr::cuda
