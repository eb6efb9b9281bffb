// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/pfb_clock_sync.h>

#include "blocks/filters/polyphase_taps.h"
#include "blocks/loops/clock_block.h"
#include "dsp/loops/clock_loops.h"

namespace gr::cuda {
namespace {

std::string text_of_rows(const tap_rows& rows)
{
    std::string text = "[ ";
    for (const std::vector<float>& row : rows) {
        for (size_t index = 0; index < row.size(); ++index) {
            text += fmt::format("{}{:.4e}", index == 0 ? "[" : ", ", row[index]);
        }
        text += "],";
    }
    return text + " ]\n";
}

template <class T>
class pfb_clock_sync_impl final
    : public clock_block<pfb_clock_sync<T>, dsp::filterbank_clock<on_device_t<T>>>
{
    using base = clock_block<pfb_clock_sync<T>, dsp::filterbank_clock<on_device_t<T>>>;
    using base::change;
    using base::d_loop;
    using base::setting;
    static constexpr bool is_complex = std::is_class_v<T>;

public:
    pfb_clock_sync_impl(double sps,
                        const std::vector<float>& taps,
                        unsigned filter_size,
                        float init_phase,
                        int osps,
                        int channels)
        : base(typed_name<T, T, float>("pfb_clock_sync_"), 3, channels),
          d_sps(sps),
          d_steps(static_cast<int>(within("filter_size", filter_size, 1, 1 << 16))),
          d_damping(2.0F * d_steps)
    {
        require(sps >= 1 && sps <= most_items_per_symbol, "sps must be from 1 to 65536");
        require(std::abs(init_phase / d_steps) <= sps,
                "init_phase must be within a symbol: sps times filter_size");
        d_loop.items = static_cast<int>(sps);
        d_loop.ticks = static_cast<int>(within("osps", osps, 1, most_outputs_per_symbol));
        const double rate = (sps - d_loop.items) * d_steps;
        d_loop.base_rate = static_cast<float>(std::floor(rate));
        update_taps(taps);
        this->lay_out(d_filters->length() + 2 * d_loop.items - 1, d_loop.items + 2);
        this->edit_states([&](auto& now) {
            now.fraction = init_phase / d_steps;
            now.rate = static_cast<float>(rate) - d_loop.base_rate;
            now.told = now.position;
        });
    }

    tap_rows taps() const override { return rows_of(false); }
    tap_rows diff_taps() const override { return rows_of(true); }
    std::string taps_as_string() const override { return text_of_rows(taps()); }
    std::string diff_taps_as_string() const override { return text_of_rows(diff_taps()); }

    std::vector<float> channel_taps(int channel) const override
    {
        return taps()[within("channel", channel, 0, d_steps - 1)];
    }
    std::vector<float> diff_channel_taps(int channel) const override
    {
        return diff_taps()[within("channel", channel, 0, d_steps - 1)];
    }

    void update_taps(const std::vector<float>& taps) override
    {
        std::optional slopes = clock_filters(phases_of(slope_of(taps, d_steps), d_steps));
        std::optional filters = clock_filters(phases_of(taps, d_steps));
        const auto lock = this->between_calls();
        this->synchronize_stream();
        d_taps = taps;
        d_filters.swap(filters);
        d_slopes.swap(slopes);
        d_loop.filters = d_filters->rows();
        d_loop.slopes = d_slopes->rows();
    }

    float loop_bandwidth() const override { return setting(d_bandwidth); }
    float damping_factor() const override { return setting(d_damping); }
    float alpha() const override { return setting(d_loop.gains.alpha); }
    float beta() const override { return setting(d_loop.gains.beta); }
    float clock_rate() const override { return rate(); }
    float rate() const override { return this->first_state().rate; }
    float error() const override { return this->first_state().error; }
    float phase() const override { return this->first_state().fraction * d_steps; }

    void set_loop_bandwidth(float bw) override
    {
        change(d_bandwidth, not_negative("loop_bw", bw));
        update_gains();
    }
    void set_damping_factor(float df) override
    {
        change(d_damping, fraction("df", df));
        update_gains();
    }
    void update_gains() override
    {
        const auto lock = this->between_calls();
        d_loop.gains = gains_for(d_bandwidth, d_damping);
    }
    void set_alpha(float alpha) override
    {
        change(d_loop.gains.alpha, fraction("alpha", alpha));
    }
    void set_beta(float beta) override
    {
        change(d_loop.gains.beta, fraction("beta", beta));
    }

    void set_max_rate_deviation(float m) override
    {
        // More would let the ticks take back a symbol's whole step.
        const float most = 0.25F * d_steps * d_loop.items / d_loop.ticks;
        change(d_loop.most_rate, std::min(not_negative("max_rate_deviation", m), most));
    }

private:
    tap_rows rows_of(bool slopes) const
    {
        const auto lock = this->between_calls();
        return dealt_into_filters(slopes ? slope_of(d_taps, d_steps) : d_taps, d_steps);
    }

    // The shift is the stock block's allowance for its filter's delay.
    clock_geometry geometry() const override
    {
        const int length = d_filters->length();
        return { d_sps,
                 d_loop.ticks,
                 d_filters->padded_length() + 2 * (d_loop.items + d_loop.ticks) + 4,
                 is_complex ? d_loop.items - 1.0F : d_loop.items / 2.0F,
                 is_complex ? length / 4 - 3 : 0 };
    }

    bool find_hint(const tag_t& tag, int place) override
    {
        if (!is_complex || !pmt::eq(tag.key, d_time_key)) {
            return false;
        }
        if (const auto time = number_in(tag.value); time && std::abs(*time) <= 1) {
            this->d_hints.push_back({ place, *time, 0 });
            return true;
        }
        warn_of_bad_tag(*this, tag, "a time from -1 to 1");
        return false;
    }

    const pmt::pmt_t d_time_key = pmt::mp("time_est");
    const double d_sps;
    const int d_steps;
    float d_damping;
    float d_bandwidth = 0;
    std::vector<float> d_taps;
    std::optional<clock_filters> d_filters;
    std::optional<clock_filters> d_slopes;
};

} // namespace

template <class T>
typename pfb_clock_sync<T>::sptr pfb_clock_sync<T>::make(double sps,
                                                         float loop_bw,
                                                         const std::vector<float>& taps,
                                                         unsigned filter_size,
                                                         float init_phase,
                                                         float max_rate_deviation,
                                                         int osps,
                                                         int channels)
{
    const auto made = gnuradio::make_block_sptr<pfb_clock_sync_impl<T>>(
        sps, taps, filter_size, init_phase, osps, channels);
    made->set_loop_bandwidth(loop_bw);
    made->set_max_rate_deviation(max_rate_deviation);
    return made;
}

template class pfb_clock_sync<float>;
template class pfb_clock_sync<gr_complex>;

} // namespace gr::cuda
