// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/symbol_sync.h>

#include "blocks/loops/clock_block.h"
#include "dsp/loops/clock_loops.h"

#include <map>

namespace gr::cuda {
namespace {

dsp::detector_kind detector_kind_of(digital::ted_type type)
{
    using kind = dsp::detector_kind;
    static const std::map<digital::ted_type, kind> kinds{
        { digital::TED_MUELLER_AND_MULLER, kind::mueller_muller },
        { digital::TED_MOD_MUELLER_AND_MULLER, kind::modified_mueller_muller },
        { digital::TED_ZERO_CROSSING, kind::zero_crossing },
        { digital::TED_GARDNER, kind::gardner },
        { digital::TED_EARLY_LATE, kind::early_late },
        { digital::TED_DANDREA_AND_MENGALI_GEN_MSK, kind::generalized_msk },
        { digital::TED_MENGALI_AND_DANDREA_GMSK, kind::gaussian_msk },
        { digital::TED_SIGNAL_TIMES_SLOPE_ML, kind::signal_times_slope },
        { digital::TED_SIGNUM_TIMES_SLOPE_ML, kind::sign_times_slope },
    };
    require(kinds.count(type) != 0, "detector_type must name a detector");
    return kinds.at(type);
}

struct interpolator_choice {
    digital::ir_type type;
    int filters;
    const std::vector<float>& taps;

    tap_rows rows(bool gives_slope) const
    {
        if (type == digital::IR_MMSE_8TAP) {
            return mmse_filters(128, gives_slope);
        }
        within("n_filters", filters, 2);
        if (type == digital::IR_PFB_NO_MF) {
            return mmse_filters(1 << dsp::bits_for(std::min(filters, 128)), gives_slope);
        }
        require(type == digital::IR_PFB_MF, "interp_type must name an interpolator");
        require(taps.size() >= static_cast<size_t>(filters),
                "taps must be at least as many as n_filters");
        return phases_of(gives_slope ? slope_of(taps, filters) : taps, filters);
    }
};

//! Those that put a sampled loop's poles where a continuous one of \p bandwidth has them.
dsp::loop_gains clock_gains(double bandwidth, double damping, double detector_gain)
{
    const double decay = std::exp(-damping * bandwidth);
    const double swing =
        std::cosh(bandwidth * std::sqrt(std::complex(damping * damping - 1))).real();
    const double alpha = (1 - decay * decay) / detector_gain;
    const double beta = (2 - 2 * decay * swing) / detector_gain - alpha;
    return { static_cast<float>(alpha), static_cast<float>(beta) };
}

template <class T>
class symbol_sync_impl final
    : public clock_block<symbol_sync<T>, dsp::symbol_clock<on_device_t<T>>>
{
    using base = clock_block<symbol_sync<T>, dsp::symbol_clock<on_device_t<T>>>;
    using base::change;
    using base::d_loop;
    using base::setting;

public:
    symbol_sync_impl(digital::ted_type detector,
                     float sps,
                     float max_deviation,
                     int osps,
                     const digital::constellation_sptr& slicer,
                     const interpolator_choice& interpolator,
                     int channels)
        : base(typed_name<T, T>("symbol_sync_"), 3, channels),
          d_filters(interpolator.rows(false))
    {
        d_loop.filters = d_filters.rows();
        const dsp::detector_kind kind = d_loop.detector.kind = detector_kind_of(detector);
        if (dsp::needs_slope(kind)) {
            d_loop.slopes = d_slopes.emplace(interpolator.rows(true)).rows();
        }
        if (dsp::decides(kind)) {
            require(slicer && slicer->dimensionality() == 1 && slicer->arity() > 0,
                    "slicer must be a constellation of one dimension");
            d_points = device_table(to_device(slicer->points()));
            d_loop.detector.points = d_points->data();
            d_loop.detector.point_count = slicer->arity();
        }
        within("osps", osps, 1, most_outputs_per_symbol);
        d_loop.ticks = std::lcm(dsp::inputs_per_symbol(kind), osps);
        d_loop.tick_share = 1.0F / static_cast<float>(d_loop.ticks);
        d_loop.ticks_per_input = d_loop.ticks / dsp::inputs_per_symbol(kind);
        d_loop.ticks_per_output = d_loop.ticks / osps;
        d_loop.deviation = not_negative("max_deviation", max_deviation);
        d_loop.detector_gain = 1;
        set_sps(sps);
        this->lay_out(0, 0);
    }

    float loop_bandwidth() const override { return setting(d_bandwidth); }
    float damping_factor() const override { return setting(d_damping); }
    float ted_gain() const override { return setting(d_loop.detector_gain); }
    float alpha() const override { return setting(d_loop.gains.alpha); }
    float beta() const override { return setting(d_loop.gains.beta); }
    float sps() const override { return setting(d_loop.nominal); }

    void set_loop_bandwidth(float omega_n_norm) override
    {
        redesign(d_bandwidth, not_negative("loop_bw", omega_n_norm));
    }
    void set_damping_factor(float zeta) override
    {
        redesign(d_damping, not_negative("damping_factor", zeta));
    }
    void set_ted_gain(float ted_gain) override
    {
        redesign(d_loop.detector_gain,
                 static_cast<float>(positive("ted_gain", ted_gain)));
    }
    void set_alpha(float alpha) override
    {
        change(d_loop.gains.alpha, finite_value("alpha", alpha));
    }
    void set_beta(float beta) override
    {
        change(d_loop.gains.beta, finite_value("beta", beta));
    }

    void set_sps(float sps) override
    {
        require(sps > 1 && sps <= most_items_per_symbol,
                "sps must be above 1, up to 65536");
        const auto lock = this->between_calls();
        d_loop.nominal = sps;
        this->edit_states([&](typename base::state& now) {
            now = { { now.position, sps - std::floor(sps), 0 }, sps, sps, 0, {} };
        });
        this->note_geometry();
    }

private:
    void redesign(float& member, float value)
    {
        const auto lock = this->between_calls();
        member = value;
        d_loop.gains = clock_gains(d_bandwidth, d_damping, d_loop.detector_gain);
    }

    int delay() const { return (d_filters.length() + 1) / 2; }

    clock_geometry geometry() const override
    {
        const int outputs = d_loop.ticks / d_loop.ticks_per_output;
        const float period = d_loop.nominal;
        return { period,
                 outputs,
                 d_filters.padded_length() + static_cast<int>(2 * period) + 4,
                 static_cast<float>(delay()) + 0.5F + period / (2.0F * outputs) };
    }

    bool find_hint(const tag_t& tag, int place) override
    {
        const bool has_period = pmt::eq(tag.key, d_clock_key);
        if (!has_period && !pmt::eq(tag.key, d_time_key)) {
            return false;
        }
        const bool is_pair = pmt::is_tuple(tag.value) && pmt::length(tag.value) >= 2;
        const auto time = number_in(is_pair ? pmt::tuple_ref(tag.value, 0) : tag.value);
        const auto period =
            is_pair ? number_in(pmt::tuple_ref(tag.value, 1)) : d_loop.nominal;
        if (!time || std::abs(*time) > 1 || !period || is_pair != has_period) {
            warn_of_bad_tag(*this,
                            tag,
                            has_period ? "a time from -1 to 1 and a period"
                                       : "a time from -1 to 1");
            return false;
        }
        auto& hints = this->d_hints;
        const dsp::loop_hint hint{ place - delay(), *time, *period };
        if (hints.empty() || hints.back().place != hint.place) {
            hints.push_back(hint);
        } else if (has_period) {
            hints.back() = hint;
        }
        return true;
    }

    const pmt::pmt_t d_time_key = pmt::mp("time_est");
    const pmt::pmt_t d_clock_key = pmt::mp("clock_est");
    clock_filters d_filters;
    std::optional<clock_filters> d_slopes;
    std::optional<device_array<float2>> d_points;
    float d_bandwidth = 0;
    float d_damping = 1;
};

} // namespace

template <class T>
typename symbol_sync<T>::sptr
symbol_sync<T>::make(digital::ted_type detector_type,
                     float sps,
                     float loop_bw,
                     float damping_factor,
                     float ted_gain,
                     float max_deviation,
                     int osps,
                     const digital::constellation_sptr& slicer,
                     digital::ir_type interp_type,
                     int n_filters,
                     const std::vector<float>& taps,
                     int channels)
{
    const auto made = gnuradio::make_block_sptr<symbol_sync_impl<T>>(
        detector_type,
        sps,
        max_deviation,
        osps,
        slicer,
        interpolator_choice{ interp_type, n_filters, taps },
        channels);
    made->set_loop_bandwidth(loop_bw);
    made->set_damping_factor(damping_factor);
    made->set_ted_gain(ted_gain);
    return made;
}

template class symbol_sync<float>;
template class symbol_sync<gr_complex>;

} // namespace gr::cuda
