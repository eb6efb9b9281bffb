// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/beamformer.h>

#include "blocks/common/fixed_rate_block.h"
#include "blocks/common/guarded.h"
#include "blocks/common/values.h"
#include "buffer/messages.h"
#include "buffer/ports.h"
#include "dsp/arrays/beam_weights.h"

namespace gr::cuda {
namespace {

class beamformer_impl final : public fixed_rate_block<beamformer>
{
    using flat_weights = std::shared_ptr<const std::vector<float2>>;

public:
    beamformer_impl(const weight_table& weights, int beams, int inputs, int size)
        : fixed_rate_block(
              "cuda_beamformer", ports(inputs, inputs, size), ports(beams, beams, size)),
          d_beams(beams),
          d_inputs(inputs),
          d_channels(size / sizeof(gr_complex)),
          d_weights(flattened(weights)),
          d_kernel(d_channels)
    {
        on_message(*this, "weights", [this](const pmt::pmt_t& message) {
            const pmt::pmt_t values = pmt::is_pair(message) ? pmt::cdr(message) : message;
            const size_t count = d_beams * d_inputs * d_channels;
            require(pmt::is_c32vector(values) && pmt::length(values) == count,
                    "weights must be a c32vector of " + std::to_string(count));
            replace(std::make_shared<std::vector<float2>>(
                to_device(pmt::c32vector_elements(values))));
        });
    }

    weight_table weights() const override
    {
        const flat_weights flat = d_weights.get();
        weight_table table(d_beams, { d_inputs, std::vector<gr_complex>(d_channels) });
        auto next = flat->begin();
        for (auto& beam : table) {
            for (auto& input : beam) {
                std::generate(
                    input.begin(), input.end(), [&] { return from_device(*next++); });
            }
        }
        return table;
    }

    void set_weights(const weight_table& weights) override
    {
        replace(flattened(weights));
    }

private:
    int process(const work_call& call) override
    {
        const flat_weights now = d_weights.get();
        if (now != d_uploaded) {
            d_kernel.set(*now, call.stream);
            d_uploaded = now;
        }
        const int count = whole_call(*this, call.room, d_channels * sizeof(gr_complex));
        d_kernel.apply(list_of(call.inputs), list_of(call.outputs), count, call.stream);
        return count;
    }

    void replace(const flat_weights& weights)
    {
        d_weights.with([&](flat_weights& now) { now = weights; });
    }

    flat_weights flattened(const weight_table& weights) const
    {
        const std::string complaint =
            fmt::format("weights must have {} beams of {} inputs of {} channels",
                        d_beams,
                        d_inputs,
                        d_channels);
        require(weights.size() == d_beams, complaint);
        std::vector<gr_complex> flat;
        for (const auto& beam : weights) {
            require(beam.size() == d_inputs, complaint);
            for (const auto& input : beam) {
                require(input.size() == d_channels, complaint);
                flat.insert(flat.end(), input.begin(), input.end());
            }
        }
        return std::make_shared<std::vector<float2>>(to_device(flat));
    }

    const size_t d_beams;
    const size_t d_inputs;
    const size_t d_channels;
    guarded<flat_weights> d_weights;
    flat_weights d_uploaded;
    dsp::beam_weights<float2> d_kernel;
};

} // namespace

beamformer::sptr beamformer::make(const weight_table& weights)
{
    require(!weights.empty() && !weights[0].empty() && !weights[0][0].empty(),
            "weights must have a beam, an input and a channel");
    const size_t inputs = weights[0].size();
    const size_t channels = weights[0][0].size();
    require(inputs <= dsp::most_kernel_inputs &&
                weights.size() * inputs * channels <= INT_MAX / sizeof(gr_complex),
            fmt::format("weights must have at most {} inputs, and take under 2 GiB",
                        dsp::most_kernel_inputs));
    return gnuradio::make_block_sptr<beamformer_impl>(
        weights, weights.size(), inputs, channels * sizeof(gr_complex));
}

} // namespace gr::cuda
