// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/ofdm_cyclic_prefixer.h>

#include "blocks/common/packet_block.h"
#include "dsp/digital/cyclic_prefix.h"

namespace gr::cuda {
namespace {

constexpr int64_t longest_ofdm_symbol = 1 << 20;

class ofdm_cyclic_prefixer_impl final : public packet_block<ofdm_cyclic_prefixer>
{
public:
    ofdm_cyclic_prefixer_impl(unsigned fft_len,
                              const std::vector<int>& cp_lengths,
                              unsigned fade_length,
                              const std::string& length_key)
        : packet_block("cuda_ofdm_cyclic_prefixer",
                       one_port(static_cast<int>(fft_len * sizeof(gr_complex))),
                       one_port(sizeof(gr_complex)),
                       length_key),
          d_prefixer(fft_len, cp_lengths, fade_length)
    {
        set_relative_rate(d_prefixer.cycle_samples(), d_prefixer.cycle_symbols());
    }

private:
    // The cycle of prefixes runs on from one packet to the next.
    int64_t place_of(const packet& whole, int64_t input) const override
    {
        return d_prefixer.first_sample_of(whole.start + input) -
               d_prefixer.first_sample_of(whole.start);
    }

    int64_t outputs_from(const packet& whole, int64_t inputs) const override
    {
        return place_of(whole, inputs) +
               (inputs == whole.length ? d_prefixer.fade_length() : 0);
    }

    int64_t input_at(const packet& whole, int64_t output) const override
    {
        return d_prefixer.symbol_at(d_prefixer.first_sample_of(whole.start) + output) -
               whole.start;
    }

    size_t output_weight() const override { return sizeof(gr_complex); }

    void queue(const work_call& call,
               const std::vector<packet_part>& parts,
               int outputs) override
    {
        d_spans.clear();
        for (const packet_part& part : parts) {
            const packet& whole = part.whole;
            const int64_t sample = d_prefixer.first_sample_of(whole.start) + whole.made;
            const int64_t in_cycle =
                (whole.start + whole.consumed) % d_prefixer.cycle_symbols();
            d_spans.push_back(
                { static_cast<unsigned>(part.first_output),
                  static_cast<unsigned>(sample % d_prefixer.cycle_samples()),
                  static_cast<int>(part.first_input - in_cycle),
                  whole.consumed == 0 ? part.first_input : -1,
                  part.first_input + part.inputs });
        }
        d_prefixer.run(d_spans,
                       call.in<float2>(),
                       parts.back().first_input + parts.back().consumed,
                       call.out<float2>(),
                       outputs,
                       call.stream);
    }

    dsp::cyclic_prefixer d_prefixer;
    std::vector<dsp::cyclic_prefixer::span> d_spans;
};

} // namespace

ofdm_cyclic_prefixer::sptr ofdm_cyclic_prefixer::make(size_t input_size,
                                                      size_t output_size,
                                                      int rolloff_len,
                                                      const std::string& len_tag_key)
{
    const int64_t symbol =
        within("input_size", static_cast<int64_t>(input_size), 1, longest_ofdm_symbol);
    const int64_t whole =
        within("output_size", static_cast<int64_t>(output_size), symbol + 1, 2 * symbol);
    return make(static_cast<int>(symbol),
                std::vector<int>(1, static_cast<int>(whole - symbol)),
                rolloff_len,
                len_tag_key);
}

ofdm_cyclic_prefixer::sptr ofdm_cyclic_prefixer::make(int fft_len,
                                                      const std::vector<int>& cp_lengths,
                                                      int rolloff_len,
                                                      const std::string& len_tag_key)
{
    within("fft_len", fft_len, 1, longest_ofdm_symbol);
    count_of("the length of cp_lengths",
             static_cast<int64_t>(cp_lengths.size()),
             size_t{ 4 } * fft_len);
    const auto [shortest, longest] =
        std::minmax_element(cp_lengths.begin(), cp_lengths.end());
    require(*shortest >= 0 && *longest > 0 && *longest <= fft_len,
            "cp_lengths must be from 0 to the symbol's length, and not all 0");
    within("rolloff_len", rolloff_len, 0, std::max(*shortest, 1));
    return gnuradio::make_block_sptr<ofdm_cyclic_prefixer_impl>(
        fft_len, cp_lengths, std::max(rolloff_len - 1, 0), len_tag_key);
}

} // namespace gr::cuda
