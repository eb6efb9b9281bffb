// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

// What a block and the loop engine tell each other. A place in the input counts items
// from the call's first, history included. An item has a value for each channel.
namespace gr::cuda::dsp {

//! A tag that tells a loop its phase or its timing.
struct loop_hint {
    int place;
    float value;
    float period; //!< of a clock
};

//! A time between two items.
struct input_time {
    int place;
    float fraction = 0;
};

constexpr unsigned most_side_outputs = 3;

struct loop_call {
    const void* in;
    void* out;
    float* side_outputs[most_side_outputs]; //!< null if not connected
    unsigned channels;
    unsigned room;     //!< for outputs
    unsigned multiple; //!< which their count must be of
    int end;           //!< the loop takes no step from here on

    const loop_hint* hints; //!< on the device, in the order of their places
    unsigned hint_count;

    // For a clock.
    int available;   //!< items, which reach beyond `end`
    int reach;       //!< how far on from its first tick a symbol reads, or meets hints
    uint32_t origin; //!< the first item's position in the stream, modulo 2^32
    int nominal;     //!< the place at which a perfect clock would begin
    int slack;       //!< how far a channel may be from there

    //! The index of the first hint at or after \p place, or hint_count.
    __host__ __device__ unsigned first_hint(int place) const
    {
        unsigned low = 0;
        for (unsigned high = hint_count; low < high;) {
            const unsigned middle = (low + high) / 2;
            if (hints[middle].place < place) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    __host__ __device__ bool has_hint(int begin, int until) const
    {
        const unsigned first = first_hint(begin);
        return first < hint_count && hints[first].place < until;
    }
};

//! What the device has decided about a call.
struct loop_outcome {
    unsigned ready;     //!< outputs that every channel has, up to the room
    unsigned joins;     //!< of the chunks that have them, for each thread of a team
    unsigned repaired;  //!< those of the joins that failed their first check
    unsigned unchecked; //!< those that were accepted although they failed their last
    int place;          //!< at which the first channel's clock goes on

    __host__ __device__ unsigned made(unsigned multiple) const
    {
        return ready - ready % multiple;
    }
};

} // namespace gr::cuda::dsp
