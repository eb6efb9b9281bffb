// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/agc3_cc.h>

#include "blocks/loops/loop_block.h"
#include "dsp/detectors/tracking_agc.h"

namespace gr::cuda {
namespace {

class agc3_impl final : public sample_loop_block<agc3_cc, dsp::tracking_agc>
{
public:
    agc3_impl(float gain, unsigned stride, unsigned channels)
        : sample_loop_block("agc3_cc", 0, channels, { gain, 0, false })
    {
        d_loop.stride = stride;
        suit_strides();
    }

    bool check_topology(int /*ninputs*/, int /*noutputs*/) override
    {
        suit_strides();
        return true;
    }

    float attack_rate() const override { return setting(d_loop.attack_rate); }
    void set_attack_rate(float rate) override
    {
        change<float>(d_loop.attack_rate, positive("attack_rate", rate));
    }

    float decay_rate() const override { return setting(d_loop.decay_rate); }
    void set_decay_rate(float rate) override
    {
        change<float>(d_loop.decay_rate, positive("decay_rate", rate));
    }

    float reference() const override { return setting(d_loop.reference); }
    void set_reference(float reference) override
    {
        change<float>(d_loop.reference, positive("reference", reference));
    }

    float max_gain() const override { return setting(d_loop.max_gain); }
    void set_max_gain(float max_gain) override
    {
        require(max_gain >= 0, "max_gain must be 0 or more");
        change(d_loop.max_gain, max_gain);
    }

    float gain() const override { return first_state().gain; }
    void set_gain(float gain) override
    {
        positive("gain", gain);
        edit_states([&](state& now) { now.gain = gain; });
    }

private:
    void suit_strides()
    {
        d_multiple.suit(int64_t{ dsp::tracking_agc::first_strides } * d_loop.stride);
    }

    shared_multiple d_multiple{ *this };
};

} // namespace

agc3_cc::sptr agc3_cc::make(float attack_rate,
                            float decay_rate,
                            float reference,
                            float gain,
                            int iir_update_decim,
                            float max_gain,
                            int channels)
{
    const unsigned width = checked_channels<gr_complex>(channels);
    const size_t first_size =
        dsp::tracking_agc::first_strides * sizeof(gr_complex) * width;
    const auto made = gnuradio::make_block_sptr<agc3_impl>(
        static_cast<float>(positive("gain", gain)),
        count_of("iir_update_decim", iir_update_decim, first_size),
        width);
    made->set_attack_rate(attack_rate);
    made->set_decay_rate(decay_rate);
    made->set_reference(reference);
    made->set_max_gain(max_gain);
    return made;
}

} // namespace gr::cuda
