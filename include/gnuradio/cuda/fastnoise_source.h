// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/analog/noise_type.h>
#include <gnuradio/cuda/block.h>

namespace gr::cuda {

/*!
 * \brief The stream of noise_source, whose every value is new.
 *
 * The pool of \p samples values serves only the three methods that name it.
 */
template <class T>
class CUDA_API fastnoise_source : public sync_block
{
public:
    using sptr = std::shared_ptr<fastnoise_source>;

    static sptr make(analog::noise_type_t type,
                     float ampl,
                     uint64_t seed = 0,
                     size_t samples = 16384);

    //! A value from the pool.
    virtual T sample() = 0;
    //! A value from the pool, with a random sign on each part.
    virtual T sample_unbiased() = 0;
    //! The pool.
    virtual std::vector<T> samples() const = 0;

    virtual void set_type(analog::noise_type_t type) = 0;
    virtual void set_amplitude(float ampl) = 0;
    virtual analog::noise_type_t type() const = 0;
    //! For complex noise that of each part, ampl / √2, as the stock block has it.
    virtual float amplitude() const = 0;

protected:
    using device_block::device_block;
};

using fastnoise_source_s = fastnoise_source<std::int16_t>;
using fastnoise_source_i = fastnoise_source<std::int32_t>;
using fastnoise_source_f = fastnoise_source<float>;
using fastnoise_source_c = fastnoise_source<gr_complex>;

} // namespace gr::cuda
