// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/codes/viterbi.h"
#include "dsp/common/launch.cuh"

#include <cmath>

// The decoder's first pass lays out each window's symbols as signed bytes, of which 0
// says nothing. It deals with the puncturing, the modes and the edges of frames and
// streams, so that the trellis is the same everywhere.
namespace gr::cuda::dsp {

constexpr unsigned quad_steps = 4; //!< whose symbols fill a uint2
constexpr unsigned group_quads = group_steps / quad_steps;
constexpr int surest_symbol = 127;

//! A launch's windows, which are numbered from its first. Frames count from that one's.
struct window_batch {
    window_layout layout;
    divider per_frame;
    divider channels;
    unsigned skipped; //!< windows of the first frame

    struct position {
        unsigned frame;
        int bit; //!< the first, in the frame
    };

    __host__ __device__ position locate(unsigned window) const
    {
        const auto [frame, part] = per_frame.divide(skipped + window);
        return { frame, static_cast<int>(part * layout.bits) };
    }
};

//! The input, with the punctured symbols put back. Those outside it are 0 too.
struct received_symbols {
    const float* items;
    unsigned count;
    unsigned channels;
    puncturing pattern;
    int origin; //!< the item at which symbol 0, and a period, begins

    //! As in the stock decoder, 1 becomes 48, so that noise has room.
    __host__ __device__ static uint8_t quantised(float symbol)
    {
        constexpr float most = surest_symbol;
        const float level = fminf(fmaxf(48 * symbol, -most), most);
        return static_cast<uint8_t>(std::isnan(symbol) ? 0
                                                       : static_cast<int>(rintf(level)));
    }

    //! \p Count of them, with the first in the lowest byte.
    template <unsigned Count>
    __host__ __device__ uint64_t from(unsigned first, unsigned channel) const
    {
        auto [period, place] = pattern.period().divide(first);
        unsigned item = origin + period * pattern.kept().value() + pattern.rank_of(place);
        float values[Count];
        GR_CUDA_UNROLL
        for (float& value : values) {
            const bool is_sent = pattern.sends(place);
            value = is_sent && item < count
                        ? read_only(items + size_t{ item } * channels + channel)
                        : 0;
            item += is_sent ? 1 : 0;
            place = pattern.after(place);
        }
        uint64_t bytes = 0;
        GR_CUDA_UNROLL
        for (unsigned symbol = 0; symbol < Count; ++symbol) {
            bytes |= uint64_t{ quantised(values[symbol]) } << 8 * symbol;
        }
        return bytes;
    }
};

//! Writes quads, by window, then by time, then by channel.
struct lay_out_symbols {
    window_batch batch;
    divider window_quads;
    received_symbols received;
    unsigned first_symbol; //!< of frame 0, in `received`. A window's lead fits before it.
    frame_mode mode;
    unsigned frame_symbols;
    divider frame_steps;
    polynomial polys[2];
    unsigned start_state;
    int end_state;
    uint2* quads;

    __host__ __device__ void operator()(size_t index) const
    {
        const auto [rest, channel] = batch.channels.divide(index);
        const auto [window, quad] = window_quads.divide(rest);
        const auto [frame, bit] = batch.locate(window);
        const unsigned start = first_symbol + frame * frame_symbols;
        const int step =
            bit + batch.layout.first_step() + static_cast<int>(quad * quad_steps);
        uint64_t bytes = 0;
        if (mode == frame_mode::streaming ||
            (step >= 0 && step + quad_steps <= frame_steps.value())) {
            bytes = received.from<2 * quad_steps>(start + 2 * step, channel);
        } else {
            GR_CUDA_NO_UNROLL
            for (int each = 0; each < static_cast<int>(quad_steps); ++each) {
                bytes |= near_edge(start, step + each, channel) << 16 * each;
            }
        }
        quads[index] = { static_cast<uint32_t>(bytes),
                         static_cast<uint32_t>(bytes >> 32) };
    }

    /*!
     * A step's two symbols. A tail-biting frame is a circle. Around another lie those of
     * an encoder that reaches its start state, and leaves its end state, on zeros.
     */
    __host__ __device__ uint64_t near_edge(unsigned start,
                                           int step,
                                           unsigned channel) const
    {
        const auto steps = static_cast<int>(frame_steps.value());
        const int distance = step < 0 ? -step - 1 : step - steps; // outside the frame
        if (distance < 0) {
            return received.from<2>(start + 2 * step, channel);
        }
        if (mode == frame_mode::tail_biting) {
            const unsigned round = frame_steps.divide(distance).remainder;
            return received.from<2>(start + 2 * (step < 0 ? steps - 1 - round : round),
                                    channel);
        }
        const bool is_far = distance >= static_cast<int>(viterbi_memory);
        if (step < 0) {
            return sure_of(is_far ? 0 : start_state >> distance);
        }
        return end_state < 0 ? 0 : sure_of(is_far ? 0 : end_state << (distance + 1));
    }

    __host__ __device__ uint64_t sure_of(uint32_t shift_register) const
    {
        const auto level = [&](const polynomial& poly) {
            const bool is_one = poly.symbol_of(shift_register) != 0;
            return static_cast<uint8_t>(is_one ? surest_symbol : -surest_symbol);
        };
        return level(polys[0]) | level(polys[1]) << 8;
    }
};

} // namespace gr::cuda::dsp
