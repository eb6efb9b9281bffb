// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/frequency_modulator_fc.h>
#include <gnuradio/cuda/phase_modulator_fc.h>
#include <gnuradio/cuda/vco.h>

#include "blocks/common/recurrent_block.h"
#include "blocks/pointwise/pointwise_block.h"
#include "dsp/analog/modulation.h"
#include "runtime/fetched_value.h"

namespace gr::cuda {
namespace {

template <class Interface, class T>
using oscillator_block =
    recurrent_block<Interface, dsp::oscillator<on_device_t<T>>, float, T>;

class frequency_modulator_impl final
    : public oscillator_block<frequency_modulator_fc, gr_complex>
{
    using engine = dsp::oscillator<float2>;

public:
    frequency_modulator_impl(float sensitivity, unsigned channels)
        : recurrent_block("frequency_modulator_fc",
                          channels,
                          std::make_unique<engine>(dsp::angle_scale(sensitivity),
                                                   1,
                                                   dsp::phase_timing::at_once,
                                                   channels)),
          d_sensitivity(sensitivity)
    {
    }

    float sensitivity() const override { return d_sensitivity; }

    void set_sensitivity(float sens) override
    {
        with_engine([&](engine& tone) {
            tone.set_scale(dsp::angle_scale(not_nan("sens", sens)));
            d_sensitivity = sens;
        });
    }

private:
    std::atomic<float> d_sensitivity;
};

class phase_modulator_impl final
    : public pointwise_block<phase_modulator_fc, dsp::phase_modulation>
{
    using op = dsp::phase_modulation;

public:
    explicit phase_modulator_impl(double sensitivity)
        : pointwise_block(
              "phase_modulator_fc", { dsp::angle_scale(sensitivity), 0, {} }, 1),
          d_sensitivity(sensitivity)
    {
    }

    double sensitivity() const override { return d_sensitivity; }

    void set_sensitivity(double s) override
    {
        d_op.with([&](op& now) {
            now.scale = dsp::angle_scale(not_nan("s", s));
            d_sensitivity = s;
        });
    }

    double phase() const override
    {
        return d_op.with([&](const op& now) {
            if (now.kept == nullptr) {
                return d_factor;
            }
            finish_overlapping_calls();
            return d_factor * fetched_value(now.kept, d_stream);
        });
    }

    void set_phase(double p) override
    {
        d_op.with([&](op& now) {
            now.kept = nullptr;
            d_factor = p;
        });
    }

private:
    fusion_traits traits_for_fusion() const override
    {
        fusion_traits traits = pointwise_block::traits_for_fusion();
        traits.takes_no_work = traits.leaves_no_work =
            "keeps the last sample of each call";
        return traits;
    }

    unsigned prepare(op& now, uint64_t /*first*/, unsigned most) override
    {
        now.watched = most - 1;
        now.kept = d_last_samples.data() + ++d_calls % calls_at_once;
        d_factor = d_sensitivity;
        return most;
    }

    // Overlapping calls may end in any order, so each keeps its last sample apart.
    static constexpr unsigned calls_at_once = 64;
    const device_array<float> d_last_samples{ calls_at_once };
    unsigned d_calls = 0;
    double d_factor =
        0; //!< phase() is this, times the sample that is kept if there is one
    std::atomic<double> d_sensitivity;
};

} // namespace

frequency_modulator_fc::sptr frequency_modulator_fc::make(float sensitivity, int channels)
{
    return gnuradio::make_block_sptr<frequency_modulator_impl>(
        not_nan("sensitivity", sensitivity), checked_channels<gr_complex>(channels));
}

phase_modulator_fc::sptr phase_modulator_fc::make(double sensitivity)
{
    return gnuradio::make_block_sptr<phase_modulator_impl>(
        not_nan("sensitivity", sensitivity));
}

template <class T>
typename vco<T>::sptr
vco<T>::make(double sampling_rate, double sensitivity, double amplitude, int channels)
{
    const unsigned count = checked_channels<T>(channels);
    const long double radians = not_nan("sensitivity", sensitivity);
    return gnuradio::make_block_sptr<oscillator_block<vco, T>>(
        typed_name<T>("vco_"),
        count,
        std::make_unique<dsp::oscillator<on_device_t<T>>>(
            dsp::angle_scale(radians / not_nan("sampling_rate", sampling_rate)),
            not_nan("amplitude", amplitude),
            dsp::phase_timing::after,
            count));
}

template class vco<float>;
template class vco<gr_complex>;

} // namespace gr::cuda
