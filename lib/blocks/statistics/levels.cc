// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/rms.h>
#include <gnuradio/cuda/threshold_ff.h>

#include "blocks/common/recurrent_block.h"
#include "dsp/filters/iir.h"
#include "dsp/statistics/hysteresis.h"
#include "runtime/fetched_value.h"

namespace gr::cuda {
namespace {

template <class T>
class rms_impl final : public recurrent_block<rms<T>, dsp::iir, T, float>
{
public:
    rms_impl(double alpha, unsigned channels)
        : recurrent_block<rms<T>, dsp::iir, T, float>(
              typed_name<T, float>("rms_"), channels, meter(alpha, channels))
    {
    }

    void set_alpha(double alpha) override
    {
        this->replace_engine(meter(alpha, this->d_channels));
    }

private:
    static std::unique_ptr<dsp::iir> meter(double alpha, unsigned channels)
    {
        return dsp::parallel_iir::make(dsp::smoothing(finite_value("alpha", alpha)),
                                       channels,
                                       std::is_class_v<T> ? dsp::iir_ends::rms_of_complex
                                                          : dsp::iir_ends::rms_of_real);
    }
};

class threshold_impl final : public recurrent_block<threshold_ff, dsp::hysteresis, float>
{
    using engine = dsp::hysteresis;

public:
    explicit threshold_impl(const engine::limits& limits)
        : recurrent_block("threshold_ff", 1, std::make_unique<engine>(limits))
    {
    }

    float lo() const override
    {
        return with_engine([](const engine& now) { return now.settings.low; });
    }
    float hi() const override
    {
        return with_engine([](const engine& now) { return now.settings.high; });
    }
    void set_lo(float lo) override
    {
        with_engine([&](engine& now) { now.settings.low = not_nan("lo", lo); });
    }
    void set_hi(float hi) override
    {
        with_engine([&](engine& now) { now.settings.high = not_nan("hi", hi); });
    }

    float last_state() const override
    {
        return with_engine([&](const engine& now) {
            return now.settings.output(fetched_value(now.last_crossing(), d_stream));
        });
    }

    void set_last_state(float last_state) override
    {
        with_engine([&](engine& now) {
            now.settings.initial = last_state;
            active_backend().bind_thread();
            active_backend().zero(
                now.last_crossing(), sizeof(engine::crossing), d_stream);
            synchronize_stream(); // an idle block may be destroyed at once
        });
    }
};

} // namespace

template <class T>
typename rms<T>::sptr rms<T>::make(double alpha, int channels)
{
    return gnuradio::make_block_sptr<rms_impl<T>>(alpha, checked_channels<T>(channels));
}

threshold_ff::sptr threshold_ff::make(float lo, float hi, float initial_state)
{
    return gnuradio::make_block_sptr<threshold_impl>(
        dsp::hysteresis::limits{ not_nan("lo", lo), not_nan("hi", hi), initial_state });
}

template class rms<float>;
template class rms<gr_complex>;

} // namespace gr::cuda
