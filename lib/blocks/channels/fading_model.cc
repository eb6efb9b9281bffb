// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/fading_model.h>

#include "blocks/common/fixed_rate_block.h"
#include "blocks/common/guarded.h"
#include "blocks/common/whole_calls.h"
#include "buffer/ports.h"
#include "dsp/channels/fader.h"

namespace gr::cuda {
namespace {

class fading_model_impl final : public fixed_rate_block<fading_model>
{
public:
    fading_model_impl(unsigned sinusoids, float fDTs, bool LOS, float K, uint32_t seed)
        : fixed_rate_block("cuda_fading_model",
                           one_port(sizeof(gr_complex)),
                           one_port(sizeof(gr_complex))),
          d_sinusoids(static_cast<float>(sinusoids)),
          d_has_direct_path(LOS),
          d_channel({ dsp::fader(sinusoids, seed) })
    {
        set_fDTs(fDTs);
        set_K(K);
    }

    float fDTs() const override { return d_channel.get(&channel::doppler); }
    float K() const override { return d_channel.get(&channel::rician_factor); }

    float step() const override
    {
        return d_channel.with([](const channel& now) {
            return std::copysign(now.step, now.fader.sweeps_upwards() ? 1.0F : -1.0F);
        });
    }

    void set_fDTs(float fDTs) override
    {
        // The stock block's fit to the steps that the method's authors recommend.
        const float step =
            std::pow(0.00125F * std::abs(finite_value("fDTs", fDTs)), 1.1F);
        d_channel.with([&](channel& now) { now.move(fDTs, step); });
    }

    void set_step(float step) override
    {
        d_channel.with(
            [&](channel& now) { now.move(now.doppler, not_nan("step", step)); });
    }

    void set_K(float K) override
    {
        require(finite_value("K", K) >= 0, "K must not be negative");
        d_channel.set(&channel::rician_factor, K);
    }

    int process(const work_call& call) override
    {
        const int count = whole_call(*this, call.room, sizeof(gr_complex));
        d_channel.with([&](channel& now) {
            const float factor = d_has_direct_path ? now.rician_factor : 0;
            now.fader.run({ std::sqrt(factor / (factor + 1)),
                            1 / std::sqrt(d_sinusoids * (factor + 1)) },
                          call.in<float2>(),
                          call.out<float2>(),
                          count,
                          call.overlapping_stream(2 * sizeof(gr_complex) * count));
        });
        return count;
    }

private:
    struct channel {
        dsp::fader fader;
        float doppler = 0;
        float step = 0;
        float rician_factor = 0;

        // The stock block's steps are random, from 0 to `step`. These are their mean.
        void move(float new_doppler, float new_step)
        {
            finish_overlapping_calls();
            fader.set_motion(new_doppler, new_step / 2);
            doppler = new_doppler;
            step = new_step;
        }
    };

    const float d_sinusoids;
    const bool d_has_direct_path;
    mutable guarded<channel> d_channel;
};

} // namespace

fading_model::sptr
fading_model::make(unsigned N, float fDTs, bool LOS, float K, uint32_t seed)
{
    return gnuradio::make_block_sptr<fading_model_impl>(
        within("N", N, 1, 4096), fDTs, LOS, K, seed);
}

} // namespace gr::cuda
