// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/channel_state.h"
#include "dsp/detectors/ranked_flags.h"

namespace gr::cuda::dsp {

struct access_code {
    static constexpr unsigned most_bits = 64;

    uint64_t bits;   //!< the last of them is the word's highest
    unsigned length; //!< from 1 to most_bits
    unsigned most_wrong;
};

//! The item after an access code.
struct code_match {
    unsigned item;
    unsigned wrong_bits;
};

//! A call is search(), list() and advance(), and all must be on one stream.
class code_finder
{
public:
    //! An item's bit is its lowest. \p items is above 0.
    void search(const uint8_t* in, unsigned items, cudaStream_t stream);
    //! An item's bit is 1 if it is 0 or more.
    void search(const float* in, unsigned items, cudaStream_t stream);

    void list(const mark_page<code_match>& page, cudaStream_t stream) const;

    //! The next search begins after the first \p items of this one.
    void advance(unsigned items, cudaStream_t stream);

    access_code code{};

private:
    uint32_t* room_for(unsigned items, cudaStream_t stream);
    void match(unsigned items, cudaStream_t stream);

    channel_state<uint2> d_past{ 1 }; //!< the bits before the call's
    unsigned d_past_length = 0;       //!< how many of those have really come
    growing_array<uint32_t> d_bits;
    ranked_flags d_matches;
};

} // namespace gr::cuda::dsp
