// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/pfb_arb_resampler.h>

#include "blocks/filters/fir_block.h"
#include "blocks/filters/fractional_cursor.h"
#include "blocks/filters/polyphase_taps.h"

namespace gr::cuda {
namespace {

constexpr int most_resampling_filters = 1 << 16;

template <class T, class Tap>
class arb_resampler_impl final : public general_block<pfb_arb_resampler<T, T, Tap>>
{
public:
    arb_resampler_impl(float rate,
                       const std::vector<Tap>& taps,
                       unsigned filters,
                       unsigned channels)
        : general_block<pfb_arb_resampler<T, T, Tap>>(
              typed_name<T, T, Tap>("cuda_pfb_arb_resampler_"),
              one_port(static_cast<int>(channels * sizeof(T))),
              one_port(static_cast<int>(channels * sizeof(T)))),
          d_filters(filters),
          d_channels(channels),
          // Starting at the middle tap's filter makes the delay a whole number of items.
          d_first_filter(taps.size() / 2 % filters),
          d_state({ checked_rate(rate),
                    taps,
                    bank_of(taps),
                    { *this, filters, d_first_filter * dsp::one_filter } })
    {
        plan_rings();
    }

    std::vector<std::vector<Tap>> taps() const override
    {
        return dealt_into_filters(d_state.get(&state::taps), d_filters);
    }

    void set_taps(const std::vector<Tap>& taps) override
    {
        bank next = bank_of(taps);
        d_state.with([&](state& running) {
            finish_overlapping_calls();
            std::swap(running.filters, next);
            running.taps = taps;
        });
        plan_rings();
    }

    void print_taps() override { print_filters(taps()); }

    unsigned taps_per_filter() const override
    {
        return d_state.with([](state& now) { return now.filters.past() + 1; });
    }

    void set_rate(float rate) override
    {
        d_state.set(&state::rate, checked_rate(rate));
        plan_rings();
    }

    unsigned interpolation_rate() const override { return d_filters; }
    unsigned decimation_rate() const override { return static_cast<unsigned>(step()); }
    float fractional_rate() const override { return std::fmod(step(), 1.0F); }

    float phase() const override
    {
        const uint64_t place =
            d_state.with([](state& now) { return now.cursor.phase(); });
        return static_cast<float>(place >> dsp::place_fraction_bits) * filter_angle();
    }

    void set_phase(float ph) override
    {
        require(ph >= 0 && ph < 2 * M_PI, "ph must be at least 0, and below 2 pi");
        const unsigned filter =
            std::min(static_cast<unsigned>(ph / filter_angle()), d_filters - 1);
        d_state.with([&](state& now) {
            now.cursor.set_phase(filter * dsp::one_filter +
                                 now.cursor.phase() % dsp::one_filter);
        });
    }

    int group_delay() const override
    {
        const float span =
            d_state.get(&state::rate) * static_cast<float>(taps_per_filter() - 1);
        return static_cast<int>(std::lround(span / 2));
    }

    float phase_offset(float freq, float fs) override
    {
        const double filter =
            std::fmod(d_first_filter + group_delay() * double{ step() }, d_filters);
        return static_cast<float>((filter - d_first_filter) * filter_angle() * freq / fs);
    }

private:
    using sample = on_device_t<T>;
    using bank = dsp::blending_bank<sample, on_device_t<Tap>>;

    struct state {
        float rate;
        std::vector<Tap> taps;
        bank filters;
        fractional_cursor cursor;
    };

    // Rounded to a float as in the stock block, so that the two stay in step for ever.
    float step_at(float rate) const { return static_cast<float>(d_filters) / rate; }
    float step() const { return step_at(d_state.get(&state::rate)); }
    float filter_angle() const { return static_cast<float>(2 * M_PI / d_filters); }

    float checked_rate(float rate) const
    {
        require(rate > 0 && step_at(rate) >= least_fractional_step &&
                    step_at(rate) <= most_fractional_step,
                "rate must be from filter_size / 2^28 to filter_size * 2^16");
        return rate;
    }

    bank bank_of(const std::vector<Tap>& taps) const
    {
        within("the number of taps",
               taps.size(),
               1,
               most_taps_for<T>({ d_filters, 1, d_channels }));
        return { d_filters, to_device(taps) };
    }

    // As in a decimator, an output waits for the whole items up to the next one.
    void follow_rate(state& now) const
    {
        const uint64_t step = place_of_filters(step_at(now.rate));
        now.cursor.set_step(step,
                            std::max<int64_t>(1, step / dsp::one_filter / d_filters));
    }

    void plan_rings()
    {
        this->if_idle([&] {
            d_state.with([&](state& now) {
                follow_rate(now);
                this->set_history(now.filters.past() + 1);
            });
        });
    }

    void begin_run(int leading_zeros) override
    {
        d_state.with([&](state& now) {
            follow_rate(now);
            now.cursor.begin_run(leading_zeros, now.filters.past());
        });
    }

    int least_input() const override
    {
        return d_state.with([](state& now) { return now.cursor.least_input(); });
    }

    int process(const work_call& call) override
    {
        return d_state.with([&](state& now) {
            follow_rate(now);
            const unsigned past = now.filters.past();
            const int count = now.cursor.outputs(call.room, call.available, past);
            if (count == 0) {
                return 0;
            }
            const auto items = static_cast<size_t>(count + count / double{ now.rate });
            now.filters.run(
                { now.cursor.template input<sample>(call.inputs[0], call.available, past),
                  now.cursor.places(),
                  call.out<sample>(),
                  static_cast<unsigned>(count),
                  d_channels },
                call.overlapping_stream(items * d_channels * sizeof(T)));
            now.cursor.advance(count, call.available, past);
            return count;
        });
    }

    const unsigned d_filters;
    const unsigned d_channels;
    const unsigned d_first_filter;
    mutable guarded<state> d_state;
};

} // namespace

template <class In, class Out, class Tap>
auto pfb_arb_resampler<In, Out, Tap>::make(float rate,
                                           const std::vector<Tap>& taps,
                                           int filter_size,
                                           int channels) -> sptr
{
    return gnuradio::make_block_sptr<arb_resampler_impl<In, Tap>>(
        rate,
        taps,
        within("filter_size", filter_size, 1, most_resampling_filters),
        count_of("channels", channels, 4 * sizeof(In)));
}

template class pfb_arb_resampler<float, float, float>;
template class pfb_arb_resampler<gr_complex, gr_complex, float>;
template class pfb_arb_resampler<gr_complex, gr_complex, gr_complex>;

} // namespace gr::cuda
