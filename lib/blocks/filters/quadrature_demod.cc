// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/quadrature_demod_cf.h>

#include "blocks/common/fixed_rate_block.h"
#include "blocks/common/whole_calls.h"
#include "buffer/ports.h"
#include "dsp/pointwise/arithmetic.h"

#include <atomic>

namespace gr::cuda {
namespace {

class quadrature_demod_cf_impl final : public fixed_rate_block<quadrature_demod_cf>
{
public:
    quadrature_demod_cf_impl(float gain, unsigned channels)
        : fixed_rate_block("cuda_quadrature_demod_cf",
                           one_port(static_cast<int>(channels * sizeof(gr_complex))),
                           one_port(static_cast<int>(channels * sizeof(float)))),
          d_channels(channels),
          d_gain(gain)
    {
        set_history(2);
    }

    float gain() const override { return d_gain; }
    void set_gain(float gain) override { d_gain = gain; }

    int process(const work_call& call) override
    {
        const int count = whole_call(*this, call.room, d_channels * sizeof(float));
        const auto* before = call.in<float2>();
        dsp::transform(dsp::phase_step{ d_gain, before },
                       before + d_channels,
                       call.out<float>(),
                       count * d_channels,
                       call.overlapping_stream(3 * sizeof(float) * count * d_channels));
        return count;
    }

private:
    const unsigned d_channels;
    std::atomic<float> d_gain;
};

} // namespace

quadrature_demod_cf::sptr quadrature_demod_cf::make(float gain, int channels)
{
    return gnuradio::make_block_sptr<quadrature_demod_cf_impl>(
        gain, count_of("channels", channels, sizeof(gr_complex)));
}

} // namespace gr::cuda
