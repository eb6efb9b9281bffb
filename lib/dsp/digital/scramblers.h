// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/channel_state.h"
#include "dsp/common/growing_array.h"
#include "dsp/digital/shift_register.h"

// The self-synchronising pair, on bytes of one bit. All of an object's calls must be on
// one stream.
namespace gr::cuda::dsp {

class scrambler
{
public:
    scrambler(const shift_register& lfsr, uint64_t seed);

    void run(const uint8_t* in, uint8_t* out, unsigned count, cudaStream_t stream);

private:
    void
    run_in_words(const uint8_t* in, uint8_t* out, unsigned count, cudaStream_t stream);

    shift_register d_lfsr;
    jump_table d_jumps;
    channel_state<uint64_t> d_state;
    unsigned d_single_steps; //!< until the state is sure to fit the register
    growing_array<uint64_t> d_packed;
    growing_array<uint64_t> d_run_ends;
};

class descrambler
{
public:
    descrambler(const shift_register& lfsr, uint64_t seed)
        : d_lfsr(lfsr), d_state(1, seed)
    {
    }

    void run(const uint8_t* in, uint8_t* out, unsigned count, cudaStream_t stream);

private:
    shift_register d_lfsr;
    channel_state<uint64_t> d_state;
};

} // namespace gr::cuda::dsp
