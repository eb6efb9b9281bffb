// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/codes/viterbi.h"

#include "dsp/codes/trellis.cuh"

namespace gr::cuda::dsp {
namespace {

constexpr unsigned longest_window = 256;
constexpr unsigned most_depth = 256;

//! The stock decoder waits for this many steps after a frame of a stream.
constexpr unsigned stock_lookahead = 12;

//! Enough for an H100 to give each scheduler two warps, unless windows are long.
constexpr size_t most_scratch_bytes = 112 << 20;

//! The steps in which paths merge: about 4 * memory / (1 - the punctured code's rate).
unsigned depth_of(const puncturing& pattern)
{
    const int symbols = 2 * static_cast<int>(pattern.kept().value());
    const int spare = symbols - static_cast<int>(pattern.period().value());
    const unsigned depth = spare > 0 ? 4 * viterbi_memory * symbols / spare : most_depth;
    return std::min(rounded_up(depth, group_steps), most_depth);
}

window_layout layout_of(const convolutional_code& code, const puncturing& pattern)
{
    // A bit of a stream waits for the end of its window. That is no later than the stock
    // decoder's frame, but for one too short to leave the window a group to look ahead.
    const bool is_stream = code.mode == frame_mode::streaming;
    const unsigned half = code.frame_bits / 2 / group_steps * group_steps;
    const unsigned longest =
        is_stream ? std::clamp(half, group_steps, longest_window) : longest_window;
    const unsigned bits = rounded_up(
        divide_up(code.frame_bits, divide_up(code.frame_bits, longest)), group_steps);
    const unsigned depth = depth_of(pattern);
    const unsigned timely = code.frame_bits + stock_lookahead - viterbi_memory;
    const unsigned reach =
        is_stream ? std::clamp(timely, bits + group_steps, bits + depth) : bits + depth;
    return { bits,
             divide_up(code.frame_bits, bits),
             depth / group_steps,
             (depth + reach) / group_steps };
}

//! For one channel of a window. The last group's are used at once.
unsigned survivor_words_of(const window_layout& layout)
{
    return (layout.groups - layout.lead_groups - 1) * survivor_words;
}

template <class Branches>
void run_search(const window_search& search,
                const Branches& branches,
                cudaStream_t stream)
{
    for_each_tile(search_tile<Branches>{ search, branches },
                  divide_up(search.searches, window_search::threads),
                  0,
                  stream,
                  window_search::threads);
}

} // namespace

viterbi_decoder::viterbi_decoder(const convolutional_code& code,
                                 const puncturing& pattern,
                                 unsigned lanes,
                                 unsigned channels)
    : d_code(code),
      d_pattern(pattern),
      d_lanes(lanes),
      d_channels(channels),
      d_layout(layout_of(code, pattern))
{
}

int64_t viterbi_decoder::window_of(int64_t output) const
{
    return output / d_code.frame_bits * d_layout.per_frame +
           output % d_code.frame_bits / d_layout.bits;
}

int64_t viterbi_decoder::first_step_of(int64_t window) const
{
    return window / d_layout.per_frame * d_code.frame_bits +
           window % d_layout.per_frame * d_layout.bits + d_layout.first_step();
}

int64_t viterbi_decoder::input_for(int64_t outputs, std::optional<int64_t> total) const
{
    const bool is_stream = d_code.mode == frame_mode::streaming;
    const int64_t frames =
        rounded_up<int64_t>(divide_up<int64_t>(outputs, d_code.frame_bits), d_lanes);
    const int64_t symbols =
        frames * d_code.frame_symbols() + (is_stream ? 2 * stock_lookahead : 0);
    const int64_t as_stock =
        d_pattern.sent_of(rounded_up<int64_t>(symbols, d_pattern.period().value()));
    if (!is_stream) {
        return as_stock;
    }
    const int64_t end =
        first_step_of(window_of(outputs - 1)) + d_layout.groups * group_steps;
    return std::max(as_stock,
                    std::min(d_pattern.sent_of(2 * end), total.value_or(INT64_MAX)));
}

int64_t viterbi_decoder::oldest_input_for(int64_t output) const
{
    return d_pattern.sent_of(
        d_code.mode == frame_mode::streaming
            ? 2 * std::max<int64_t>(first_step_of(window_of(output)), 0)
            : output / d_code.frame_bits * d_code.frame_symbols());
}

void viterbi_decoder::run(const coder_call& call, cudaStream_t stream)
{
    const size_t window_bytes =
        d_channels * (sizeof(uint4) * survivor_words_of(d_layout) +
                      sizeof(uint2) * d_layout.groups * group_quads);
    const int64_t most = std::max<int64_t>(most_scratch_bytes / window_bytes, 1);
    const int64_t end = window_of(call.first_output + call.outputs - 1) + 1;
    for (int64_t first = window_of(call.first_output), windows = 0; first < end;
         first += windows) {
        windows =
            divide_up(end - first, divide_up(end - first, most)); // in even launches
        run(call, first, windows, stream);
    }
}

void viterbi_decoder::run(const coder_call& call,
                          int64_t first,
                          unsigned windows,
                          cudaStream_t stream)
{
    const int64_t frame = first / d_layout.per_frame;
    const window_batch batch{ d_layout,
                              divider(d_layout.per_frame),
                              divider(d_channels),
                              static_cast<unsigned>(first % d_layout.per_frame) };
    const unsigned searches = windows * d_channels;
    const unsigned window_quads = d_layout.groups * group_quads;
    uint2* quads = d_symbols.at_least(size_t{ searches } * window_quads, stream);

    // Symbols count from a period that begins before any window's lead.
    const int64_t period = d_pattern.period().value();
    const int64_t symbol = frame * d_code.frame_symbols();
    const int64_t periods = symbol / period - divide_up<int64_t>(2 * most_depth, period);
    const received_symbols received{ static_cast<const float*>(call.in),
                                     call.inputs,
                                     d_channels,
                                     d_pattern,
                                     static_cast<int>(periods * d_pattern.kept().value() -
                                                      call.first_input) };
    for_each_index(
        lay_out_symbols{ batch,
                         divider(window_quads),
                         received,
                         static_cast<unsigned>(symbol - periods * period),
                         d_code.mode,
                         d_code.frame_symbols(),
                         divider(d_code.frame_steps()),
                         { polynomial(d_code.polys[0]), polynomial(d_code.polys[1]) },
                         d_code.start_state,
                         d_code.end_state,
                         quads },
        size_t{ searches } * window_quads,
        stream);

    const window_search search{
        batch,
        searches,
        quads,
        d_survivors.at_least(size_t{ searches } * survivor_words_of(d_layout), stream),
        { call.out,
          static_cast<int>(call.outputs),
          static_cast<int>(frame * d_code.frame_bits - call.first_output),
          static_cast<int>(d_code.frame_bits) }
    };
    if (usual_branches::suits(d_code.polys)) {
        run_search(search, usual_branches(d_code.polys), stream);
    } else {
        run_search(search, any_branches(d_code.polys), stream);
    }
}

} // namespace gr::cuda::dsp
