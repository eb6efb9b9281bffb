// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/fll_band_edge_cc.h>

#include "blocks/loops/carrier_block.h"
#include "dsp/loops/band_edge_loop.h"

#include <gnuradio/constants.h>

namespace gr::cuda {
namespace {

struct band_edge_design {
    float sps;
    float rolloff;
    int size;

    //! The lower edge's, from the newest item's on.
    std::vector<gr_complex> taps() const
    {
        const auto sinc = [](double x) {
            return x == 0 ? 1 : std::sin(M_PI * x) / (M_PI * x);
        };
        const double half_span = std::rint(static_cast<float>(size) / sps);
        const int middle = (size - 1) / 2;
        std::vector<gr_complex> edge(size);
        double scale = 0;
        for (int index = 0; index < size; ++index) {
            const double time = rolloff * (2.0 * index / sps - half_span);
            const double tap = sinc(time - 0.5) + sinc(time + 0.5);
            scale += is_scaled_by_power() ? tap * tap : tap;
            edge[size - 1 - index] =
                tap * std::polar(1.0, -M_PI * (1 + rolloff) * (index - middle) / sps);
        }
        for (gr_complex& tap : edge) {
            tap /= static_cast<float>(scale);
        }
        return edge;
    }

    //! The stock loop's gain changed in GNU Radio 3.10.11, and this follows the one in
    //! use.
    static bool is_scaled_by_power()
    {
        static const bool is_so =
            std::stoi(gr::api_version()) > 10 || std::stoi(gr::minor_version()) >= 11;
        return is_so;
    }
};

template <int Team>
class fll_impl final : public carrier_block<fll_band_edge_cc, dsp::band_edge_loop<Team>>
{
    using base = carrier_block<fll_band_edge_cc, dsp::band_edge_loop<Team>>;
    using base::between_calls;
    using base::d_loop;
    using base::setting;

public:
    fll_impl(float sps, float rolloff, int filter_size, float bandwidth, int channels)
        : base(
              "fll_band_edge_cc", 3, channels, not_negative("bandwidth", bandwidth), 0, 0)
    {
        set_samples_per_symbol(static_cast<float>(positive("samps_per_sym", sps)));
        set_rolloff(rolloff);
        set_filter_size(filter_size);
    }

    float samples_per_symbol() const override { return setting(d_design.sps); }
    float rolloff() const override { return setting(d_design.rolloff); }
    int filter_size() const override
    {
        const auto lock = between_calls();
        return d_design.size;
    }

    void set_samples_per_symbol(float sps) override
    {
        const auto lock = between_calls();
        d_design.sps = static_cast<float>(positive("sps", sps));
        d_loop.most_frequency = 2 * dsp::full_turn / sps;
        d_loop.least_frequency = -d_loop.most_frequency;
        load_taps();
    }

    void set_rolloff(float rolloff) override
    {
        const auto lock = between_calls();
        d_design.rolloff = fraction("rolloff", rolloff);
        load_taps();
    }

    void set_filter_size(int filter_size) override
    {
        const auto lock = between_calls();
        d_design.size = static_cast<int>(
            within("filter_size", filter_size, 1, dsp::most_band_edge_taps));
        if (!this->detail()) {
            this->set_history(filter_size + 1);
        }
        load_taps();
    }

    void print_taps() const override
    {
        const auto lock = between_calls();
        std::string text;
        for (const gr_complex tap : d_design.taps()) {
            text += fmt::format(" {:.4e}{:+.4e}j", tap.real(), tap.imag());
        }
        module_log().info("The lower band edge, whose conjugate is the upper:{:s}", text);
    }

private:
    //! As in the stock block, the filters start empty again.
    void load_taps()
    {
        const int rounds = dsp::band_edge_loop<Team>::rounds_for(d_design.size);
        std::vector<gr_complex> taps = d_design.taps();
        taps.resize(rounds * Team);
        taps.insert(taps.begin(), Team, {});
        auto table = device_table(to_device(taps));
        this->edit_states([](auto& now) {
            std::fill(std::begin(now.sums), std::end(now.sums), dsp::edge_sums{});
        });
        d_taps = std::move(table);
        d_loop.taps = d_taps->data() + Team;
        d_loop.rounds = rounds;
    }

    band_edge_design d_design{ 1, 0, 1 };
    std::optional<device_array<float2>> d_taps;
};

} // namespace

fll_band_edge_cc::sptr fll_band_edge_cc::make(
    float samps_per_sym, float rolloff, int filter_size, float bandwidth, int channels)
{
    if (dsp::has_warp_teams()) {
        return gnuradio::make_block_sptr<fll_impl<dsp::warp_team>>(
            samps_per_sym, rolloff, filter_size, bandwidth, channels);
    }
    return gnuradio::make_block_sptr<fll_impl<1>>(
        samps_per_sym, rolloff, filter_size, bandwidth, channels);
}

} // namespace gr::cuda
