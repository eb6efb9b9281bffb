// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/multiply_const.h>

#include "blocks/pointwise_block.h"

namespace gr::cuda {
namespace {

class multiply_const_cc_impl final
    : public pointwise_block<multiply_const_cc, dsp::multiply_by_complex>
{
public:
    multiply_const_cc_impl(gr_complex k, size_t vlen)
        : pointwise_block("cuda_multiply_const_cc", { { k.real(), k.imag() } }, vlen)
    {
    }

    gr_complex k() const override
    {
        const float2 k = d_op.get().k;
        return { k.x, k.y };
    }

    void set_k(gr_complex k) override
    {
        d_op.set(&dsp::multiply_by_complex::k, { k.real(), k.imag() });
    }
};

} // namespace

template <>
multiply_const_cc::sptr multiply_const_cc::make(gr_complex k, size_t vlen)
{
    return gnuradio::make_block_sptr<multiply_const_cc_impl>(k, vlen);
}

} // namespace gr::cuda
