// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/channel_state.h"
#include "dsp/digital/bit_division.h"
#include "dsp/digital/tile_tallies.h"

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
    bit_divisor d_divisor;
    device_array<divided_nibble> d_nibbles;
    device_array<uint64_t> d_back_from_runs;
    device_array<uint64_t> d_on_to_runs;
    device_array<uint64_t> d_back_from_tiles;
    device_array<uint64_t> d_on_to_tiles;
    tile_tallies d_tallies;
    channel_state<uint64_t> d_state;
    unsigned d_single_steps; //!< until the state is sure to fit the register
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
