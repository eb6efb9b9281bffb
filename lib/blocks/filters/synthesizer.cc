// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/pfb_synthesizer_ccf.h>

#include "blocks/common/whole_calls.h"
#include "blocks/filters/fir_block.h"
#include "blocks/filters/polyphase_taps.h"
#include "dsp/filters/synthesis_bank.h"

#include <numeric>

namespace gr::cuda {
namespace {

constexpr int most_synthesized_channels = 1 << 16;

class synthesizer_impl final : public general_block<pfb_synthesizer_ccf>
{
public:
    synthesizer_impl(unsigned channels, unsigned bins, const std::vector<float>& taps)
        : general_block("cuda_pfb_synthesizer_ccf",
                        ports(1, static_cast<int>(channels), sizeof(gr_complex)),
                        one_port(sizeof(gr_complex))),
          d_channels(channels),
          d_sources(bins),
          d_state({ taps, bank_of(taps), std::vector<int>(bins) }),
          d_cursor(*this, channels, 1, d_state.with([](state& now) {
              return now.bank.past();
          }))
    {
        d_state.with([](state& now) { std::iota(now.map.begin(), now.map.end(), 0); });
        d_multiple.suit(channels);
    }

    // With twox the stock block gives odd rows to a first set of filters, and even rows
    // to a second.
    std::vector<std::vector<float>> taps() const override
    {
        auto filters = dealt_into_filters(d_state.get(&state::taps), d_channels);
        filters.resize(d_sources.size(), std::vector<float>(filters[0].size()));
        for (size_t second = d_channels; second < filters.size(); ++second) {
            for (size_t row = 0; row < filters[second].size(); row += 2) {
                std::swap(filters[second][row], filters[second - d_channels][row]);
            }
        }
        return filters;
    }

    void set_taps(const std::vector<float>& taps) override
    {
        dsp::synthesis_bank next = bank_of(taps);
        if_idle([&] { d_cursor.reserve(next.past()); });
        d_state.with([&](state& running) {
            finish_overlapping_calls();
            running.taps = taps;
            std::swap(running.bank, next);
        });
    }

    void print_taps() override { print_filters(taps()); }

    std::vector<int> channel_map() const override { return d_state.get(&state::map); }

    void set_channel_map(const std::vector<int>& map) override
    {
        for (const int channel : map) {
            within("a channel in map",
                   channel,
                   0,
                   static_cast<int64_t>(d_sources.size()) - 1);
        }
        if (!map.empty()) {
            d_state.set(&state::map, map);
        }
    }

    unsigned interpolation() const override { return d_channels; }

    void set_interpolation(unsigned interpolation) override
    {
        require(interpolation == d_channels, "interpolation must stay numchans");
    }

    bool check_topology(int /*ninputs*/, int /*noutputs*/) override
    {
        d_multiple.suit(d_channels);
        return true;
    }

private:
    struct state {
        std::vector<float> taps;
        dsp::synthesis_bank bank;
        std::vector<int> map;
    };

    dsp::synthesis_bank bank_of(const std::vector<float>& taps) const
    {
        within("the number of taps", taps.size(), 1, most_taps);
        return { d_channels, static_cast<unsigned>(d_sources.size()), taps };
    }

    void begin_run(int leading_zeros) override
    {
        d_state.with(
            [&](state& now) { d_cursor.begin_run(leading_zeros, now.bank.past()); });
    }

    int least_input() const override { return d_cursor.least_input(); }

    //! Of two inputs that the map sends to one channel, the later wins, as in the twin.
    void route(const work_call& call, const std::vector<int>& map)
    {
        std::fill(d_sources.begin(), d_sources.end(), nullptr);
        const size_t mapped = std::min(map.size(), call.inputs.size());
        for (size_t port = mapped; port < call.inputs.size(); ++port) {
            d_sources[port] = call.in<float2>(port);
        }
        for (size_t port = 0; port < mapped; ++port) {
            d_sources[map[port]] = call.in<float2>(port);
        }
    }

    int process(const work_call& call) override
    {
        return d_state.with([&](state& now) {
            const unsigned past = now.bank.past();
            const int count = d_cursor.outputs(call.room, call.available, past);
            if (count > 0) {
                route(call, now.map);
                const unsigned frames = count / d_channels;
                const size_t bytes =
                    sizeof(float2) * (count + frames * call.inputs.size());
                now.bank.run({ d_sources.data(),
                               d_cursor.input<float2>(nullptr, count, past),
                               d_frames,
                               call.out<float2>(),
                               frames },
                             now.bank.takes_one_pass() ? call.overlapping_stream(bytes)
                                                       : call.stream);
                d_frames += frames;
                d_cursor.advance(count, past);
            }
            return count;
        });
    }

    const unsigned d_channels;
    std::vector<const float2*> d_sources; //!< of each bin, in this call
    guarded<state> d_state;
    filter_cursor d_cursor;
    shared_multiple d_multiple{ *this };
    uint64_t d_frames = 0;
};

} // namespace

pfb_synthesizer_ccf::sptr
pfb_synthesizer_ccf::make(int numchans, const std::vector<float>& taps, bool twox)
{
    const unsigned channels = within("numchans", numchans, 1, most_synthesized_channels);
    require(!twox || channels % 2 == 0, "numchans must be even with twox");
    return gnuradio::make_block_sptr<synthesizer_impl>(
        channels, twox ? 2 * channels : channels, taps);
}

} // namespace gr::cuda
