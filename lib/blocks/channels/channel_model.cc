// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/channel_model.h>

#include "blocks/common/fixed_rate_block.h"
#include "blocks/common/guarded.h"
#include "blocks/common/whole_calls.h"
#include "buffer/ports.h"
#include "dsp/channels/radio_faults.h"

#include <gnuradio/cuda/fir_filter_blk.h>
#include <gnuradio/cuda/mmse_resampler.h>

namespace gr::cuda {
namespace {

//! A tone, a mixer, a noise source and an adder, in one pass over memory.
class offset_and_noise_block final : public fixed_rate_block<sync_block>
{
public:
    struct settings {
        double turns_per_sample;
        float deviation;
    };

    explicit offset_and_noise_block(uint64_t seed)
        : fixed_rate_block("cuda_offset_and_noise",
                           one_port(sizeof(gr_complex)),
                           one_port(sizeof(gr_complex))),
          d_seed(seed)
    {
    }

    guarded<settings>& given() { return d_given; }

    int process(const work_call& call) override
    {
        const int count = whole_call(*this, call.room, sizeof(gr_complex));
        const settings now = d_given.get();
        const dsp::offset_and_noise pass{ { d_phase,
                                            dsp::angle_of_turns(now.turns_per_sample) },
                                          now.deviation,
                                          d_seed,
                                          d_next };
        pass.apply(call.in<float2>(),
                   call.out<float2>(),
                   count,
                   call.overlapping_stream(2 * sizeof(gr_complex) * count));
        d_phase = pass.ramp.at(count);
        d_next += count;
        return count;
    }

private:
    const uint64_t d_seed;
    guarded<settings> d_given{ settings{} };
    dsp::angle d_phase = 0;
    uint64_t d_next = 0;
};

std::vector<gr_complex> two_taps_or_more(std::vector<gr_complex> taps)
{
    taps.resize(std::max<size_t>(taps.size(), 2));
    return taps;
}

class channel_model_impl final : public channel_model
{
    using settings = offset_and_noise_block::settings;

public:
    channel_model_impl(const std::vector<gr_complex>& taps,
                       uint64_t seed,
                       bool block_tags)
        : channel_model("cuda_channel_model",
                        one_port(sizeof(gr_complex)),
                        one_port(sizeof(gr_complex))),
          d_timing(mmse_resampler_cc::make(0, 1)),
          d_multipath(fir_filter_ccc::make(1, two_taps_or_more(taps))),
          d_last(gnuradio::make_block_sptr<offset_and_noise_block>(seed))
    {
        if (block_tags) {
            d_timing->set_tag_propagation_policy(gr::block::TPP_DONT);
        }
        connect(self(), 0, d_timing, 0);
        connect(d_timing, 0, d_multipath, 0);
        connect(d_multipath, 0, d_last, 0);
        connect(d_last, 0, self(), 0);
    }

    void set_noise_voltage(double noise_voltage) override
    {
        const auto whole = static_cast<float>(not_nan("noise_voltage", noise_voltage));
        d_last->given().set(&settings::deviation, whole / std::sqrt(2.0F));
    }

    void set_frequency_offset(double frequency_offset) override
    {
        d_last->given().set(&settings::turns_per_sample,
                            not_nan("frequency_offset", frequency_offset));
    }

    void set_taps(const std::vector<gr_complex>& taps) override
    {
        d_multipath->set_taps(two_taps_or_more(taps));
    }

    void set_timing_offset(double epsilon) override
    {
        d_timing->set_resamp_ratio(static_cast<float>(positive("epsilon", epsilon)));
    }

    double noise_voltage() const override { return d_last->given().get().deviation; }
    double frequency_offset() const override
    {
        return d_last->given().get().turns_per_sample;
    }
    std::vector<gr_complex> taps() const override { return d_multipath->taps(); }
    double timing_offset() const override { return d_timing->resamp_ratio(); }

private:
    const mmse_resampler_cc::sptr d_timing;
    const fir_filter_ccc::sptr d_multipath;
    const std::shared_ptr<offset_and_noise_block> d_last;
};

} // namespace

channel_model::sptr channel_model::make(double noise_voltage,
                                        double frequency_offset,
                                        double epsilon,
                                        const std::vector<gr_complex>& taps,
                                        double noise_seed,
                                        bool block_tags)
{
    require(std::abs(noise_seed) < 0x1p63, "noise_seed must fit in 64 bits");
    const auto model = gnuradio::make_block_sptr<channel_model_impl>(
        taps, static_cast<int64_t>(noise_seed), block_tags);
    model->set_noise_voltage(noise_voltage);
    model->set_frequency_offset(frequency_offset);
    model->set_timing_offset(epsilon);
    return model;
}

} // namespace gr::cuda
