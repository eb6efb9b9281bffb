// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/quick_math.h"
#include "dsp/loops/loop.h"

// What the loops that recover a symbol clock share.
namespace gr::cuda::dsp {

//! When a clock next looks at its input.
struct clock_time {
    uint32_t position; //!< in the stream, modulo 2^32
    float fraction;    //!< of an item after that
    int tick;          //!< within the symbol

    //! Leaves a fraction from 0 to 1.
    __host__ __device__ void move(float items)
    {
        const whole_and_fraction sum = quick_split(fraction + items);
        position += sum.whole;
        fraction = sum.fraction;
    }
};

//! Filters that each delay by a step less than the last.
struct filter_rows {
    static constexpr int group = 8;

    const float4* taps; //!< from the oldest item's on, and zeros up to a whole group
    int groups;         //!< in a row
    int steps;          //!< in one item. There is a row more.

    __host__ __device__ int nearest(float fraction) const
    {
        return quick_round(fraction * static_cast<float>(steps));
    }
};

//! What a tick gives.
template <class Value>
struct clock_output : loop_output<Value> {
    bool is_due;
};

struct clock_loop : basic_loop {
    using walk = clock_walk;
    static constexpr unsigned most_chunks = 4096;
    static constexpr unsigned tile_threads = 8; //!< as a load waits for each one's line

    //! Whatever a detector says, a symbol takes from a 16th to twice its nominal time.
    __host__ __device__ static float bounded(float period, float nominal)
    {
        return clamped(period, nominal / 16, 2 * nominal);
    }

    filter_rows filters;

    //! May call run(loop, ticks in a symbol) with a copy whose settings are constants to
    //! the compiler, so that its steps have no branches.
    template <class Run>
    __host__ __device__ void with_constants(const Run& /*run*/) const
    {
    }

    //! A timing error that does no harm, for a symbol of \p period items.
    __host__ __device__ static float slight_error(float period) { return period / 64; }

    //! For a join, in items. Clocks go on differing by a little, as their filters do.
    __host__ __device__ float tolerance() const
    {
        return 0.25F / static_cast<float>(filters.steps);
    }
};

__host__ __device__ inline float dot(float a, float b) { return a * b; }
__host__ __device__ inline float dot(float2 a, float2 b) { return a.x * b.x + a.y * b.y; }

//! Puts \p newest first, and drops the oldest of the \p kept.
template <class Value, int Count>
__host__ __device__ void push(Value (&values)[Count], Value newest, int kept = Count)
{
    for (int index = Count - 1; index > 0; --index) {
        values[index] = index < kept ? values[index - 1] : values[index];
    }
    values[0] = newest;
}

} // namespace gr::cuda::dsp
