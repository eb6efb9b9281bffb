// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/additive_scrambler_bb.h>
#include <gnuradio/cuda/descrambler_bb.h>
#include <gnuradio/cuda/diff_decoder_bb.h>
#include <gnuradio/cuda/diff_encoder_bb.h>
#include <gnuradio/cuda/scrambler_bb.h>

#include "blocks/common/fixed_rate_block.h"
#include "blocks/common/whole_calls.h"
#include "buffer/ports.h"
#include "dsp/digital/additive_scrambler.h"
#include "dsp/digital/differential.h"
#include "dsp/digital/scramblers.h"

namespace gr::cuda {
namespace {

dsp::differential_code code_of(unsigned modulus, digital::diff_coding_type coding)
{
    const bool is_nrzi = coding == digital::DIFF_NRZI;
    require(is_nrzi || coding == digital::DIFF_DIFFERENTIAL,
            "coding must be DIFF_DIFFERENTIAL or DIFF_NRZI");
    require(!is_nrzi || modulus == 2, "modulus must be 2 for NRZI");
    return { within("modulus", modulus, 1, 256), is_nrzi };
}

dsp::shift_register register_of(uint64_t mask, uint8_t len)
{
    return { mask, within("len", len, 0, dsp::word_bits - 1) };
}

//! For whole_call(): the kernels count bytes, and some beyond the end, in an int.
constexpr size_t coded_byte_weight = 2;

//! A block of bytes whose \p Coder carries a state from call to call.
template <class Interface, class Coder>
class byte_coder_impl final : public fixed_rate_block<Interface>
{
public:
    template <class... Arguments>
    explicit byte_coder_impl(const std::string& name, const Arguments&... arguments)
        : fixed_rate_block<Interface>(name, one_port(1), one_port(1)),
          d_coder(arguments...)
    {
    }

    int process(const work_call& call) override
    {
        const int count = whole_call(*this, call.room, coded_byte_weight);
        d_coder.run(call.in<uint8_t>(), call.out<uint8_t>(), count, call.stream);
        return count;
    }

private:
    Coder d_coder;
};

class diff_decoder_bb_impl final : public fixed_rate_block<diff_decoder_bb>
{
public:
    explicit diff_decoder_bb_impl(const dsp::differential_code& code)
        : fixed_rate_block("cuda_diff_decoder_bb", one_port(1), one_port(1)), d_code(code)
    {
        set_history(2);
    }

    int process(const work_call& call) override
    {
        const int count = whole_call(*this, call.room, coded_byte_weight);
        dsp::decode_differences(d_code,
                                call.in<uint8_t>(),
                                call.out<uint8_t>(),
                                count,
                                call.overlapping_stream(size_t{ 2 } * count));
        return count;
    }

private:
    const dsp::differential_code d_code;
};

class additive_scrambler_bb_impl final : public fixed_rate_block<additive_scrambler_bb>
{
public:
    additive_scrambler_bb_impl(uint64_t mask,
                               uint64_t seed,
                               uint8_t len,
                               int64_t count,
                               uint8_t bits_per_byte,
                               const std::string& reset_tag_key)
        : fixed_rate_block("cuda_additive_scrambler_bb", one_port(1), one_port(1)),
          d_mask(mask),
          d_seed(seed),
          d_len(len),
          d_count(reset_tag_key.empty() ? count : -1),
          d_bits_per_byte(within("bits_per_byte", bits_per_byte, 1, 8)),
          d_reset_key(pmt::mp(reset_tag_key)),
          d_scrambler(
              register_of(mask, len), seed, bits_per_byte, std::max<int64_t>(d_count, 0))
    {
        require(d_count >= -1, "count must not be negative");
    }

    uint64_t mask() const override { return d_mask; }
    uint64_t seed() const override { return d_seed; }
    uint8_t len() const override { return d_len; }
    int64_t count() const override { return d_count; }
    uint8_t bits_per_byte() override { return d_bits_per_byte; }

    int process(const work_call& call) override
    {
        const int items = whole_call(*this, call.room, 8 * coded_byte_weight);
        d_resets.clear();
        if (d_count == -1) {
            get_tags_in_window(d_tags, 0, 0, items, d_reset_key);
            for (const tag_t& tag : d_tags) {
                d_resets.push_back(tag.offset - nitems_read(0));
            }
        }
        d_scrambler.run(call.in<uint8_t>(),
                        call.out<uint8_t>(),
                        items,
                        d_resets,
                        d_scrambler.stands_alone(items, d_resets)
                            ? call.overlapping_stream(size_t{ 2 } * items)
                            : call.stream);
        return items;
    }

private:
    const uint64_t d_mask;
    const uint64_t d_seed;
    const uint8_t d_len;
    const int64_t d_count; //!< -1 if tags reset it
    const uint8_t d_bits_per_byte;
    const pmt::pmt_t d_reset_key;
    dsp::additive_scrambler d_scrambler;
    std::vector<tag_t> d_tags;
    std::vector<unsigned> d_resets;
};

} // namespace

diff_encoder_bb::sptr diff_encoder_bb::make(unsigned modulus,
                                            digital::diff_coding_type coding)
{
    return gnuradio::make_block_sptr<
        byte_coder_impl<diff_encoder_bb, dsp::differential_encoder>>(
        "cuda_diff_encoder_bb", code_of(modulus, coding));
}

diff_decoder_bb::sptr diff_decoder_bb::make(unsigned modulus,
                                            digital::diff_coding_type coding)
{
    return gnuradio::make_block_sptr<diff_decoder_bb_impl>(code_of(modulus, coding));
}

scrambler_bb::sptr scrambler_bb::make(uint64_t mask, uint64_t seed, uint8_t len)
{
    return gnuradio::make_block_sptr<byte_coder_impl<scrambler_bb, dsp::scrambler>>(
        "cuda_scrambler_bb", register_of(mask, len), seed);
}

descrambler_bb::sptr descrambler_bb::make(uint64_t mask, uint64_t seed, uint8_t len)
{
    return gnuradio::make_block_sptr<byte_coder_impl<descrambler_bb, dsp::descrambler>>(
        "cuda_descrambler_bb", register_of(mask, len), seed);
}

additive_scrambler_bb::sptr additive_scrambler_bb::make(uint64_t mask,
                                                        uint64_t seed,
                                                        uint8_t len,
                                                        int64_t count,
                                                        uint8_t bits_per_byte,
                                                        const std::string& reset_tag_key)
{
    return gnuradio::make_block_sptr<additive_scrambler_bb_impl>(
        mask, seed, len, count, bits_per_byte, reset_tag_key);
}

} // namespace gr::cuda
