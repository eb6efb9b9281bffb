// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/channel_state.h"
#include "dsp/digital/tile_tallies.h"

namespace gr::cuda::dsp {

struct differential_code {
    unsigned modulus; //!< from 1 to 256
    bool is_inverted; //!< NRZI, whose modulus is 2
};

//! out[n] = in[n + 1] - in[n], so it reads \p count + 1 bytes.
void decode_differences(const differential_code& code,
                        const uint8_t* in,
                        uint8_t* out,
                        unsigned count,
                        cudaStream_t stream);

//! out[n] = in[n] + out[n - 1]. All calls must be on one stream.
class differential_encoder
{
public:
    explicit differential_encoder(const differential_code& code) : d_code(code) {}

    void run(const uint8_t* in, uint8_t* out, unsigned count, cudaStream_t stream);

private:
    differential_code d_code;
    tile_tallies d_tallies;
    channel_state<unsigned> d_last{ 1 };
};

} // namespace gr::cuda::dsp
