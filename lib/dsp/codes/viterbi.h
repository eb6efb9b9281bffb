// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/codes/code.h"
#include "dsp/common/growing_array.h"

#include <optional>

namespace gr::cuda::dsp {

//! The only code that GNU Radio decodes has two polynomials and this memory.
constexpr unsigned viterbi_memory = 6;

//! A window's steps come in groups of this many.
constexpr unsigned group_steps = 16;

/*!
 * How a frame is cut into windows, each of which is decoded alone. A window runs in on
 * the symbols before its bits, and on past them, until the likely paths have merged.
 */
struct window_layout {
    unsigned bits; //!< a multiple of group_steps. The frame's end may cut it short.
    unsigned per_frame;
    unsigned lead_groups; //!< before the one that decides the first bit
    unsigned groups;      //!< in all

    //! From the window's first bit. A step decides the bit that leaves the register.
    __host__ __device__ int first_step() const
    {
        return static_cast<int>(viterbi_memory - lead_groups * group_steps);
    }
};

/*!
 * Decodes any stretch of a stream of soft symbols. The windows lie where they do whatever
 * the calls, and so each bit depends on the input alone.
 */
class viterbi_decoder
{
public:
    //! Frames come out \p lanes at a time. Both polynomials have their end taps.
    viterbi_decoder(const convolutional_code& code,
                    const puncturing& pattern,
                    unsigned lanes,
                    unsigned channels);

    //! The input that the first \p outputs wait for, in a stream that may end at \p
    //! total.
    int64_t input_for(int64_t outputs, std::optional<int64_t> total) const;

    //! No earlier input is read for \p output or a later one.
    int64_t oldest_input_for(int64_t output) const;

    //! All calls must be on one stream.
    void run(const coder_call& call, cudaStream_t stream);

private:
    int64_t window_of(int64_t output) const;
    int64_t first_step_of(int64_t window) const;
    void
    run(const coder_call& call, int64_t first, unsigned windows, cudaStream_t stream);

    const convolutional_code d_code;
    const puncturing d_pattern;
    const unsigned d_lanes;
    const unsigned d_channels;
    const window_layout d_layout;
    growing_array<uint2> d_symbols;
    growing_array<uint4> d_survivors;
};

} // namespace gr::cuda::dsp
