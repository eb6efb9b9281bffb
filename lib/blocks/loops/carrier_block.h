// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "blocks/loops/loop_block.h"
#include "dsp/loops/carrier_loops.h"

namespace gr::cuda {

//! Implements the methods of control_loop for a \p Loop that is a dsp::carrier_loop.
template <class Interface, class Loop>
class carrier_block : public sample_loop_block<Interface, Loop>
{
    using base = sample_loop_block<Interface, Loop>;

public:
    float get_loop_bandwidth() const final { return setting(d_bandwidth); }
    float get_damping_factor() const final { return setting(d_damping); }
    float get_alpha() const final { return setting(d_loop.gains.alpha); }
    float get_beta() const final { return setting(d_loop.gains.beta); }
    float get_max_freq() const final { return setting(d_loop.most_frequency); }
    float get_min_freq() const final { return setting(d_loop.least_frequency); }
    float get_frequency() const final { return this->first_state().frequency; }
    float get_phase() const final { return this->first_state().phase; }

    void set_loop_bandwidth(float bw) final
    {
        change(d_bandwidth, not_negative("bw", bw));
        update_gains();
    }
    void set_damping_factor(float df) final
    {
        change(d_damping, static_cast<float>(positive("df", df)));
        update_gains();
    }
    void update_gains() final
    {
        const auto lock = this->between_calls();
        d_loop.gains = gains_for(d_bandwidth, d_damping);
    }
    void set_alpha(float alpha) final
    {
        change(d_loop.gains.alpha, fraction("alpha", alpha));
    }
    void set_beta(float beta) final { change(d_loop.gains.beta, fraction("beta", beta)); }
    void set_max_freq(float freq) final
    {
        change(d_loop.most_frequency, not_nan("max_freq", freq));
    }
    void set_min_freq(float freq) final
    {
        change(d_loop.least_frequency, not_nan("min_freq", freq));
    }

    void set_frequency(float freq) final
    {
        finite_value("freq", freq);
        this->edit_states([&](auto& now) { now.frequency = d_loop.limited(freq); });
    }
    void set_phase(float phase) final
    {
        finite_value("phase", phase);
        this->edit_states(
            [&](auto& now) { now.phase = std::remainder(phase, dsp::full_turn); });
    }
    void advance_loop(float error) final
    {
        finite_value("error", error);
        this->edit_states([&](auto& now) { d_loop.steer(now, error); });
    }
    void phase_wrap() final
    {
        this->edit_states([](auto& now) { now.phase = dsp::wrapped(now.phase); });
    }
    void frequency_limit() final
    {
        this->edit_states(
            [&](auto& now) { now.frequency = d_loop.limited(now.frequency); });
    }

protected:
    using base::change;
    using base::d_loop;
    using base::setting;

    //! Call this with the bandwidth checked under its own argument's name.
    carrier_block(const std::string& name,
                  int side_outputs,
                  int channels,
                  float bandwidth,
                  float max_freq,
                  float min_freq)
        : base(name,
               side_outputs,
               checked_channels<gr_complex>(channels),
               typename Loop::state{})
    {
        set_loop_bandwidth(bandwidth);
        set_max_freq(max_freq);
        set_min_freq(min_freq);
    }

private:
    float d_bandwidth = 0;
    float d_damping = M_SQRT1_2;
};

} // namespace gr::cuda
