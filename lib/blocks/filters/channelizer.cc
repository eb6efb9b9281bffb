// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/channelizer_ccf.h>

#include "blocks/common/filter_cursor.h"
#include "blocks/common/general_block.h"
#include "blocks/common/guarded.h"
#include "blocks/common/whole_calls.h"
#include "blocks/filters/channelizer_limits.h"
#include "blocks/filters/polyphase_taps.h"
#include "buffer/ports.h"
#include "dsp/filters/filterbank.h"
#include "dsp/spectra/fft_plan.h"
#include "runtime/device_table.h"

#include <numeric>
#include <optional>

namespace gr::cuda {
namespace {

constexpr int most_bank_taps = 1 << 26;
constexpr unsigned mapped_points = 1U << 21; //!< that a channel map sorts at once

class channelizer_impl final : public general_block<channelizer_ccf>
{
public:
    channelizer_impl(unsigned channels, unsigned hop, const std::vector<float>& taps)
        : general_block("cuda_channelizer_ccf",
                        one_port(sizeof(gr_complex)),
                        one_port(static_cast<int>(channels * sizeof(gr_complex)))),
          d_channels(channels),
          d_hop(hop),
          d_state({ taps, bank_of(taps), std::nullopt }),
          d_fft(d_state.with([&](state& now) {
              return now.bank.transforms() ? nullptr
                                           : dsp::fft_plan::make(channels, true);
          })),
          d_cursor(*this, 1, d_hop, past())
    {
    }

    std::vector<std::vector<float>> taps() const override
    {
        return dealt_into_filters(d_state.get(&state::taps), d_channels);
    }

    void set_taps(const std::vector<float>& taps) override
    {
        dsp::filterbank next = bank_of(taps);
        if_idle([&] { d_cursor.reserve(next.past()); });
        d_state.with([&](state& running) {
            finish_overlapping_calls();
            std::swap(running.bank, next);
            running.taps = taps;
        });
    }

    void set_channel_map(const std::vector<int>& newmap) override
    {
        if (newmap.empty()) {
            return;
        }
        within("the length of newmap", newmap.size(), 1, d_channels);
        std::vector<int> sources(d_channels);
        std::iota(sources.begin(), sources.end(), 0);
        std::transform(newmap.begin(), newmap.end(), sources.begin(), [&](int channel) {
            return within("a channel in newmap", channel, 0, d_channels - 1);
        });
        std::optional<mapping> next{ { device_table(sources),
                                       device_array<float2>(mapped_points) } };
        d_state.with([&](state& running) {
            synchronize_stream();
            std::swap(running.map, next);
        });
    }

private:
    struct mapping {
        device_array<int> sources;
        device_array<float2> unmapped;
    };

    struct state {
        std::vector<float> taps;
        dsp::filterbank bank;
        std::optional<mapping> map;
    };

    dsp::filterbank bank_of(const std::vector<float>& taps) const
    {
        within("the number of taps", taps.size(), 1, most_bank_taps);
        return { d_channels, d_hop, taps };
    }

    unsigned past()
    {
        return d_state.with([](state& now) { return now.bank.past(); });
    }

    void begin_run(int leading_zeros) override
    {
        d_cursor.begin_run(leading_zeros, past());
    }

    int least_input() const override { return d_cursor.least_input(); }

    int process(const work_call& call) override
    {
        return d_state.with([&](state& now) {
            const int multiple = multiple_of(*this);
            const int piece =
                now.map ? static_cast<int>(mapped_points / d_channels) : call.room;
            const int most =
                d_cursor.outputs(std::min(call.room, std::max(piece, multiple)),
                                 call.available,
                                 now.bank.past());
            if (most == 0) {
                return 0;
            }
            const int frames = d_fft && multiple == 1
                                   ? static_cast<int>(dsp::fft_plan::whole_batch(most))
                                   : most;
            auto in = d_cursor.input<float2>(call.inputs[0], frames, now.bank.past());
            auto* out = call.out<float2>();
            for (int left = frames; left > 0; left -= piece) {
                const unsigned count = std::min(left, piece);
                channelize(call, now, in, out, count);
                in.start += static_cast<int>(count * d_hop);
                out += size_t{ count } * d_channels;
            }
            d_cursor.advance(frames, now.bank.past());
            return frames;
        });
    }

    //! With a map, \p frames hold at most mapped_points.
    void channelize(const work_call& call,
                    const state& now,
                    const dsp::filter_input<float2>& in,
                    float2* out,
                    unsigned frames)
    {
        const size_t bytes = 2 * sizeof(float2) * frames * d_channels;
        float2* channels = now.map ? now.map->unmapped.data() : out;
        now.bank.run(in,
                     d_frames,
                     channels,
                     frames,
                     d_fft || now.map ? call.stream : call.overlapping_stream(bytes));
        if (d_fft) {
            d_fft->run(channels, channels, frames, call.stream);
        }
        if (now.map) {
            dsp::select_channels(
                channels, now.map->sources.data(), d_channels, out, frames, call.stream);
        }
        d_frames += frames;
    }

    const unsigned d_channels;
    const unsigned d_hop;
    guarded<state> d_state;
    std::unique_ptr<dsp::fft_plan> d_fft; //!< null if the bank has no need of one
    filter_cursor d_cursor;
    uint64_t d_frames = 0;
};

} // namespace

channelizer_ccf::sptr
channelizer_ccf::make(int numchans, const std::vector<float>& taps, float oversample_rate)
{
    const unsigned hop = channelizer_hop(numchans, oversample_rate);
    return gnuradio::make_block_sptr<channelizer_impl>(numchans, hop, taps);
}

} // namespace gr::cuda
