// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/extended_decoder.h>
#include <gnuradio/cuda/extended_encoder.h>

#include "blocks/codes/coder_block.h"
#include "blocks/codes/definitions.h"
#include "dsp/codes/encoder.h"
#include "dsp/codes/viterbi.h"

namespace gr::cuda {
namespace {

constexpr int most_decoder_channels = 1 << 16;

dsp::puncturing checked_pattern(const std::string& puncpat)
{
    require(puncpat.size() <= dsp::puncturing::longest &&
                puncpat.find_first_not_of("01") == std::string::npos &&
                puncpat.find('1') != std::string::npos,
            "puncpat must be up to 32 of the digits 0 and 1, with at least one 1");
    // The stock blocks take "11" for no pattern, and so do not wait for pairs of symbols.
    return dsp::puncturing(puncpat == "11" ? "1" : puncpat);
}

template <class List>
dsp::convolutional_code listed_code(const std::string& kind, const List& coders)
{
    constexpr size_t most_symbols = 1 << 29;
    const std::string argument = kind + "_obj_list";
    const auto code = common_code(coders);
    if (!code) {
        throw bad_argument(argument + " must hold equal codes from gr-cuda's cc_" + kind);
    }
    const unsigned shortest =
        code->mode == dsp::frame_mode::tail_biting ? code->memory : 1;
    require(static_cast<int>(code->frame_bits) >= static_cast<int>(shortest),
            argument + " has been set to too short a frame");
    require(coders.size() * code->frame_symbols() <= most_symbols,
            argument + " must have at most 2^29 symbols in one frame of each");
    return *code;
}

class extended_encoder_impl final : public coder_block<extended_encoder>
{
public:
    extended_encoder_impl(const dsp::convolutional_code& code,
                          const dsp::puncturing& pattern,
                          unsigned lanes)
        : coder_block(
              "cuda_extended_encoder",
              1,
              1,
              { { { code.frame_bits, code.frame_symbols() },
                  { pattern.period().value(), pattern.kept().value() } } },
              pattern.sent_of(int64_t{ lanes } * code.frame_symbols()),
              2 * dsp::divide_up(pattern.period().value(), pattern.kept().value())),
          d_encoder(code, pattern, lanes)
    {
    }

private:
    int64_t input_for(int64_t outputs, std::optional<int64_t> /*total*/) const override
    {
        return d_encoder.input_for(outputs);
    }

    int64_t oldest_input_for(int64_t output) const override
    {
        return d_encoder.oldest_input_for(output);
    }

    void queue(const dsp::coder_call& job, const work_call& call) override
    {
        d_encoder.run(job, call.overlapping_stream(size_t{ 3 } * job.outputs / 2));
    }

    const dsp::convolutional_encoder d_encoder;
};

class extended_decoder_impl final : public coder_block<extended_decoder>
{
public:
    extended_decoder_impl(const dsp::convolutional_code& code,
                          const dsp::puncturing& pattern,
                          unsigned lanes,
                          unsigned channels)
        : coder_block("cuda_extended_decoder",
                      static_cast<int>(channels * sizeof(float)),
                      static_cast<int>(channels),
                      { { { pattern.kept().value(), pattern.period().value() },
                          { code.frame_symbols(), code.frame_bits } } },
                      int64_t{ lanes } * code.frame_bits,
                      channels * sizeof(float) *
                          dsp::divide_up(code.frame_symbols(), code.frame_bits)),
          d_decoder(code, pattern, lanes, channels)
    {
    }

private:
    int64_t input_for(int64_t outputs, std::optional<int64_t> total) const override
    {
        return d_decoder.input_for(outputs, total);
    }

    int64_t oldest_input_for(int64_t output) const override
    {
        return d_decoder.oldest_input_for(output);
    }

    void queue(const dsp::coder_call& job, const work_call& call) override
    {
        d_decoder.run(job, call.stream);
    }

    dsp::viterbi_decoder d_decoder;
};

} // namespace

bool extended_encoder::accepts(const code_list& encoder_obj_list)
{
    return common_code(encoder_obj_list).has_value();
}

extended_encoder::sptr extended_encoder::make(const code_list& encoder_obj_list,
                                              const std::string& puncpat)
{
    return gnuradio::make_block_sptr<extended_encoder_impl>(
        listed_code("encoder", encoder_obj_list),
        checked_pattern(puncpat),
        encoder_obj_list.size());
}

bool extended_decoder::accepts(const code_list& decoder_obj_list)
{
    return common_code(decoder_obj_list).has_value();
}

extended_decoder::sptr extended_decoder::make(const code_list& decoder_obj_list,
                                              const std::string& puncpat,
                                              size_t channels)
{
    const dsp::convolutional_code code = listed_code("decoder", decoder_obj_list);
    require(decoder_obj_list.size() == 1 || code.mode != dsp::frame_mode::streaming,
            "decoder_obj_list must hold just one streaming decoder");
    return gnuradio::make_block_sptr<extended_decoder_impl>(
        code,
        checked_pattern(puncpat),
        decoder_obj_list.size(),
        within("channels", static_cast<int64_t>(channels), 1, most_decoder_channels));
}

} // namespace gr::cuda
