// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/codes/definitions.h"

#include "dsp/codes/viterbi.h"
#include "runtime/arguments.h"

#include <gnuradio/cuda/cc_decoder.h>
#include <gnuradio/cuda/cc_encoder.h>
#include <gnuradio/fec/cc_decoder.h>
#include <gnuradio/fec/cc_encoder.h>

namespace gr::cuda {
namespace {

constexpr int longest_code_frame = 1 << 24;
constexpr int most_polys = 32;

/*!
 * GNU Radio's coders do not tell their code. So the pointer that we hand out to one has
 * this as its deleter, where std::get_deleter() finds it again.
 */
template <class Coder>
struct code_label {
    dsp::convolutional_code code;
    std::shared_ptr<Coder> owned;

    void operator()(Coder* /*same*/) { owned.reset(); }
};

template <class Coder>
std::shared_ptr<Coder> labelled(const std::shared_ptr<Coder>& coder,
                                const dsp::convolutional_code& code)
{
    return { coder.get(), code_label<Coder>{ code, coder } };
}

template <class Coder, class FrameBits>
std::optional<dsp::convolutional_code>
common_label(const std::vector<std::shared_ptr<Coder>>& coders, FrameBits frame_bits)
{
    std::optional<dsp::convolutional_code> common;
    for (const auto& coder : coders) {
        const auto* label = std::get_deleter<code_label<Coder>>(coder);
        if (label == nullptr) {
            return std::nullopt;
        }
        dsp::convolutional_code code = label->code;
        code.frame_bits =
            ((*coder).*frame_bits)(); // set_frame_size() may have changed it
        if (common && common->fields() != code.fields()) {
            return std::nullopt;
        }
        common = code;
    }
    return common;
}

dsp::frame_mode frame_mode_of(cc_mode_t mode)
{
    switch (mode) {
    case CC_STREAMING:
        return dsp::frame_mode::streaming;
    case CC_TERMINATED:
        return dsp::frame_mode::terminated;
    case CC_TRUNCATED:
        return dsp::frame_mode::truncated;
    case CC_TAILBITING:
        return dsp::frame_mode::tail_biting;
    }
    throw bad_argument("mode must be one of GNU Radio's four, such as CC_STREAMING");
}

dsp::convolutional_code checked_code(int frame_size,
                                     int k,
                                     int rate,
                                     const std::vector<int>& polys,
                                     cc_mode_t mode,
                                     bool padded)
{
    const unsigned memory = within("k", k, 2, 31) - 1;
    require(polys.size() == within("rate", rate, 2, most_polys),
            "polys must have as many polynomials as rate says");
    for (const int64_t poly : polys) {
        require(std::abs(poly) >> k == 0, "polys must have at most k bits each");
    }
    const int shortest = mode == CC_TAILBITING ? k - 1 : 1;
    return { frame_mode_of(mode),
             within("frame_size", frame_size, shortest, longest_code_frame),
             memory,
             polys,
             0,
             -1,
             padded };
}

} // namespace

std::optional<dsp::convolutional_code>
common_code(const std::vector<fec::generic_encoder::sptr>& coders)
{
    return common_label(coders, &fec::generic_encoder::get_input_size);
}

std::optional<dsp::convolutional_code>
common_code(const std::vector<fec::generic_decoder::sptr>& coders)
{
    return common_label(coders, &fec::generic_decoder::get_output_size);
}

fec::generic_encoder::sptr cc_encoder::make(int frame_size,
                                            int k,
                                            int rate,
                                            const std::vector<int>& polys,
                                            int start_state,
                                            cc_mode_t mode,
                                            bool padded)
{
    dsp::convolutional_code code = checked_code(frame_size, k, rate, polys, mode, padded);
    code.start_state = within("start_state", start_state, 0, (1 << code.memory) - 1);
    return labelled(fec::code::cc_encoder::make(
                        frame_size, k, rate, polys, start_state, mode, padded),
                    code);
}

fec::generic_decoder::sptr cc_decoder::make(int frame_size,
                                            int k,
                                            int rate,
                                            const std::vector<int>& polys,
                                            int start_state,
                                            int end_state,
                                            cc_mode_t mode,
                                            bool padded)
{
    constexpr int state_bits = (1 << dsp::viterbi_memory) - 1;
    constexpr int end_taps = 1 << dsp::viterbi_memory | 1;
    require(k == dsp::viterbi_memory + 1, "k must be 7, as for the stock decoder");
    require(rate == 2, "rate must be 2, as for the stock decoder");
    dsp::convolutional_code code = checked_code(frame_size, k, rate, polys, mode, padded);
    for (const int poly : polys) {
        require((std::abs(poly) & end_taps) == end_taps,
                "polys must each have the first and the last of the 7 taps");
    }
    code.start_state = start_state & state_bits;
    if (mode == CC_TERMINATED && end_state != -1) {
        code.end_state = end_state & state_bits;
    }
    return labelled(fec::code::cc_decoder::make(
                        frame_size, k, rate, polys, start_state, end_state, mode, padded),
                    code);
}

} // namespace gr::cuda
