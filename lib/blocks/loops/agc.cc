// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/agc.h>
#include <gnuradio/cuda/agc2.h>

#include "blocks/loops/loop_block.h"
#include "dsp/loops/gain_loops.h"

namespace gr::cuda {
namespace {

template <class T>
class agc_impl final
    : public recurrent_block<agc<T>, dsp::one_rate_agc<on_device_t<T>>, T>
{
    using engine = dsp::one_rate_agc<on_device_t<T>>;
    using parameters = typename engine::parameters;

public:
    agc_impl(float rate, float reference, float gain, float max_gain, unsigned channels)
        : recurrent_block<agc<T>, engine, T>(
              typed_name<T, T>("agc_"),
              channels,
              std::make_unique<engine>(parameters{}, channels))
    {
        set_rate(rate);
        set_reference(reference);
        set_gain(gain);
        set_max_gain(max_gain);
    }

    float rate() const override { return settings().rate; }
    float reference() const override { return settings().reference; }
    float max_gain() const override { return settings().max_gain; }

    void set_rate(float rate) override
    {
        change(&parameters::rate, not_negative("rate", rate));
    }
    void set_reference(float reference) override
    {
        change(&parameters::reference, not_negative("reference", reference));
    }
    void set_max_gain(float max_gain) override
    {
        change(&parameters::max_gain, not_nan("max_gain", max_gain));
    }

    float gain() const override
    {
        return this->with_engine([&](const engine& now) {
            return fetched_value(now.states(), this->d_stream).least;
        });
    }

    void set_gain(float gain) override
    {
        const auto constant = engine::gain_map::constant(not_negative("gain", gain));
        this->with_engine([&](engine& now) {
            edit_on_device(now.states(),
                           this->d_channels,
                           this->d_stream,
                           [&](auto& map) { map = constant; });
        });
    }

private:
    parameters settings() const
    {
        return this->with_engine([](const engine& now) { return now.settings; });
    }

    void change(float parameters::*field, float value)
    {
        this->with_engine([&](engine& now) { now.settings.*field = value; });
    }
};

template <class T>
class agc2_impl final
    : public sample_loop_block<agc2<T>, dsp::two_rate_agc<on_device_t<T>>>
{
    using base = sample_loop_block<agc2<T>, dsp::two_rate_agc<on_device_t<T>>>;
    using base::change;
    using base::d_loop;
    using base::setting;

public:
    agc2_impl(float gain, unsigned channels)
        : base(typed_name<T, T>("agc2_"), 0, channels, { finite_value("gain", gain) })
    {
    }

    float attack_rate() const override { return setting(d_loop.attack_rate); }
    float decay_rate() const override { return setting(d_loop.decay_rate); }
    float reference() const override { return setting(d_loop.reference); }
    float max_gain() const override { return setting(d_loop.max_gain); }
    float gain() const override { return this->first_state().gain; }

    void set_attack_rate(float rate) override
    {
        change(d_loop.attack_rate, finite_value("attack_rate", rate));
    }
    void set_decay_rate(float rate) override
    {
        change(d_loop.decay_rate, finite_value("decay_rate", rate));
    }
    void set_reference(float reference) override
    {
        change(d_loop.reference, finite_value("reference", reference));
    }
    void set_max_gain(float max_gain) override
    {
        change(d_loop.max_gain, not_nan("max_gain", max_gain));
    }
    void set_gain(float gain) override
    {
        finite_value("gain", gain);
        this->edit_states([&](auto& now) { now.gain = gain; });
    }
};

} // namespace

template <class T>
typename agc<T>::sptr
agc<T>::make(float rate, float reference, float gain, float max_gain, int channels)
{
    return gnuradio::make_block_sptr<agc_impl<T>>(
        rate, reference, gain, max_gain, checked_channels<T>(channels));
}

template <class T>
typename agc2<T>::sptr agc2<T>::make(float attack_rate,
                                     float decay_rate,
                                     float reference,
                                     float gain,
                                     float max_gain,
                                     int channels)
{
    const auto made =
        gnuradio::make_block_sptr<agc2_impl<T>>(gain, checked_channels<T>(channels));
    made->set_attack_rate(attack_rate);
    made->set_decay_rate(decay_rate);
    made->set_reference(reference);
    made->set_max_gain(max_gain);
    return made;
}

template class agc<float>;
template class agc<gr_complex>;
template class agc2<float>;
template class agc2<gr_complex>;

} // namespace gr::cuda
