// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/channelizer_ccf.h>

#include "blocks/common/filter_cursor.h"
#include "blocks/common/general_block.h"
#include "blocks/common/guarded.h"
#include "blocks/common/kernel_block.h"
#include "blocks/common/whole_calls.h"
#include "blocks/filters/channelizer_limits.h"
#include "blocks/filters/polyphase_taps.h"
#include "buffer/ports.h"
#include "dsp/filters/filterbank.h"
#include "dsp/spectra/fft_plan.h"
#include "runtime/device_table.h"
#include "runtime/shared_with_device.h"

#include <numeric>

namespace gr::cuda {
namespace {

constexpr int most_bank_taps = 1 << 26;
constexpr unsigned mapped_points = 1U << 21; //!< that a channel map sorts at once

struct channel_mapping {
    device_array<int> sources;
    device_array<float2> unmapped;
};

struct channelizer_stages {
    std::shared_ptr<const dsp::filterbank> bank;
    std::shared_ptr<dsp::fft_plan> fft;         //!< null if the bank has no need of one
    std::shared_ptr<const channel_mapping> map; //!< or null
};

class channelizing final : public dsp::kernel_call
{
public:
    //! The pointer of \p input is not used. \p first_frame counts from the start of the
    //! stream.
    channelizing(const layout& sizes,
                 channelizer_stages stages,
                 unsigned hop,
                 const dsp::filter_input<float2>& input,
                 uint64_t first_frame)
        : kernel_call(sizes),
          d_stages(std::move(stages)),
          d_hop(hop),
          d_input(input),
          d_first_frame(first_frame)
    {
    }

    dsp::stream_span values_for(dsp::item_range frames) const override
    {
        const auto existing = [&](int64_t item) {
            return std::clamp<int64_t>(d_input.start + item, 0, d_input.count);
        };
        const dsp::stream_span hops = frames.span() * d_hop;
        return { existing(hops.begin), existing(hops.end + d_stages.bank->past()) };
    }

    bool is_one_job() const override { return !d_stages.fft && !d_stages.map; }

    void run(dsp::item_range frames,
             const void* in,
             void* out,
             const dsp::job_queue& queue) const override
    {
        const auto& [bank, fft, map] = d_stages;
        const unsigned channels = sizes.item_values;
        const dsp::stream_span read = values_for(frames);
        const unsigned piece = map ? mapped_points / channels : frames.count;
        for (unsigned done = 0; done < frames.count; done += piece) {
            const unsigned count = std::min(frames.count - done, piece);
            const int64_t first = int64_t{ frames.first } + done;
            const dsp::filter_input<float2> samples{
                static_cast<const float2*>(in),
                static_cast<unsigned>(read.size()),
                static_cast<int>(d_input.start + first * d_hop - read.begin)
            };
            float2* mapped = static_cast<float2*>(out) + size_t{ done } * channels;
            float2* unmapped = map ? map->unmapped.data() : mapped;
            bank->run(samples, d_first_frame + first, unmapped, count, queue);
            if (fft) {
                fft->run(unmapped, unmapped, count, queue.stream);
            }
            if (map) {
                dsp::select_channels(
                    unmapped, map->sources.data(), channels, mapped, count, queue.stream);
            }
        }
    }

private:
    channelizer_stages d_stages;
    unsigned d_hop;
    dsp::filter_input<float2> d_input;
    uint64_t d_first_frame;
};

class channelizer_impl final : public general_block<channelizer_ccf>, public fusable
{
public:
    channelizer_impl(unsigned channels, unsigned hop, const std::vector<float>& taps)
        : general_block("cuda_channelizer_ccf",
                        one_port(sizeof(gr_complex)),
                        one_port(static_cast<int>(channels * sizeof(gr_complex)))),
          d_channels(channels),
          d_hop(hop),
          d_state({ taps, stages_for(taps) }),
          d_cursor(*this, 1, d_hop, past())
    {
    }

    std::vector<std::vector<float>> taps() const override
    {
        return dealt_into_filters(d_state.get(&state::taps), d_channels);
    }

    void set_taps(const std::vector<float>& taps) override
    {
        auto next = bank_of(taps);
        if_idle([&] { d_cursor.reserve(next->past()); });
        d_state.with([&](state& running) {
            std::swap(running.stages.bank, next);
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
        auto next = make_shared_with_device<channel_mapping>(channel_mapping{
            device_table(sources), device_array<float2>(mapped_points) });
        d_state.with([&](state& running) { std::swap(running.stages.map, next); });
    }

private:
    struct state {
        std::vector<float> taps;
        channelizer_stages stages;
    };

    std::shared_ptr<const dsp::filterbank> bank_of(const std::vector<float>& taps) const
    {
        within("the number of taps", taps.size(), 1, most_bank_taps);
        return make_shared_with_device<dsp::filterbank>(d_channels, d_hop, taps);
    }

    channelizer_stages stages_for(const std::vector<float>& taps) const
    {
        const auto bank = bank_of(taps);
        return { bank,
                 bank->transforms() ? nullptr : dsp::fft_plan::make(d_channels, true),
                 nullptr };
    }

    unsigned past() const { return d_state.get(&state::stages).bank->past(); }

    fusion_traits traits_for_fusion() const override
    {
        constexpr double most_reads_worth_fusing = 3;
        const channelizer_stages stages = d_state.get(&state::stages);
        fusion_traits traits =
            kernel_traits<float2, float2>(stages.map   ? "has a channel map"
                                          : stages.fft ? "has an FFT of its own"
                                                       : nullptr);
        if (stages.bank->reads_per_sample() > most_reads_worth_fusing) {
            traits.takes_no_work = "reads each sample many times";
        }
        return traits;
    }

    void begin_run(int leading_zeros) override
    {
        d_cursor.begin_run(leading_zeros, past());
    }

    int least_input() const override { return d_cursor.least_input(); }

    int process(const work_call& call) override
    {
        const channelizer_stages stages = d_state.get(&state::stages);
        const unsigned past = stages.bank->past();
        const int most = d_cursor.outputs(call.room, call.available, past);
        if (most == 0) {
            return 0;
        }
        const int frames = stages.fft && multiple_of(*this) == 1
                               ? static_cast<int>(dsp::fft_plan::whole_batch(most))
                               : most;
        const auto input = d_cursor.input<float2>(nullptr, frames, past);
        const auto type = dsp::value_type::of<float2>();
        const dsp::kernel_call::layout sizes{ type,
                                              type,
                                              static_cast<unsigned>(frames),
                                              d_channels,
                                              d_cursor.advance(frames, past),
                                              !stages.fft && !stages.map };
        queue_kernel(call, channelizing(sizes, stages, d_hop, input, d_frames));
        d_frames += frames;
        return frames;
    }

    const unsigned d_channels;
    const unsigned d_hop;
    guarded<state> d_state;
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
