// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/complex_to_mag_squared.h>
#include <gnuradio/cuda/interleaved_uchar_to_complex.h>

#include "blocks/pointwise_block.h"

#include <cmath>

namespace gr::cuda {
namespace {

float checked_scale(float scale_factor)
{
    if (scale_factor == 0 || !std::isfinite(scale_factor)) {
        throw std::invalid_argument("scale_factor must be finite and not 0");
    }
    return scale_factor;
}

class interleaved_uchar_to_complex_impl final
    : public pointwise_block<interleaved_uchar_to_complex, dsp::offset_bytes_to_complex>
{
public:
    interleaved_uchar_to_complex_impl(bool vector_input, float scale_factor)
        : pointwise_block({ checked_scale(scale_factor) },
                          "cuda_interleaved_uchar_to_complex",
                          vector_input ? 1 : 2)
    {
    }

    void set_scale_factor(float new_value) override
    {
        d_op.set(&dsp::offset_bytes_to_complex::scale, checked_scale(new_value));
    }
};

} // namespace

interleaved_uchar_to_complex::sptr interleaved_uchar_to_complex::make(bool vector_input,
                                                                      float scale_factor)
{
    return gnuradio::make_block_sptr<interleaved_uchar_to_complex_impl>(vector_input,
                                                                        scale_factor);
}

complex_to_mag_squared::sptr complex_to_mag_squared::make(size_t vlen)
{
    return gnuradio::make_block_sptr<
        pointwise_block<complex_to_mag_squared, dsp::magnitude_squared>>(
        "cuda_complex_to_mag_squared", dsp::magnitude_squared{}, vlen);
}

} // namespace gr::cuda
