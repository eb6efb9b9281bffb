// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/span_table.h"

namespace gr::cuda::dsp {

/*!
 * Puts each symbol's end before it. The lengths of the prefixes repeat in a cycle, and
 * symbols and samples are counted from the start of one. All calls must be on one stream.
 */
class cyclic_prefixer
{
public:
    //! Outputs of one packet. Its symbols are counted from the call's first input.
    struct span {
        unsigned first_output;
        unsigned first_sample; //!< of a cycle: where that output is
        int cycle_symbol;      //!< the first of that cycle
        int begin;             //!< the packet's first symbol, or -1 if that has gone by
        int end;               //!< from here on, only the fade of the last one is left
    };

    //! No prefix is longer than \p symbol_length or shorter than \p fade_length.
    cyclic_prefixer(unsigned symbol_length,
                    const std::vector<int>& prefix_lengths,
                    unsigned fade_length);

    int64_t cycle_symbols() const { return static_cast<int64_t>(d_starts.size()) - 1; }
    int64_t cycle_samples() const { return d_starts.back(); }
    unsigned fade_length() const { return d_fade_length; }

    int64_t first_sample_of(int64_t symbol) const;
    int64_t symbol_at(int64_t sample) const;

    //! Queues \p count outputs, after which the first \p passed symbols will be gone.
    void run(const std::vector<span>& spans,
             const float2* in,
             unsigned passed,
             float2* out,
             unsigned count,
             cudaStream_t stream);

private:
    unsigned d_symbol_length;
    unsigned d_fade_length;
    std::vector<unsigned> d_starts; //!< of each symbol of a cycle, and of the next cycle
    device_array<unsigned> d_starts_on_device;
    device_array<float> d_rise;
    device_array<float2> d_passed_start; //!< what fades out of the last symbol that went
    span_table<span> d_spans;
};

} // namespace gr::cuda::dsp
