// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/loops/clock_loop.h"
#include "dsp/loops/loop_span.cuh"

namespace gr::cuda::dsp {

//! One channel's input, as a clock's tick sees it where there are no hints.
template <class Value>
class clock_input
{
public:
    __host__ __device__ clock_input(const loop_call& call, unsigned channel)
        : d_call(call), d_channel(channel)
    {
    }

    __host__ __device__ int place_of(uint32_t position) const
    {
        return static_cast<int>(position - d_call.origin);
    }

    //! Filters the items from \p position on. No loop, however wild, reads past the call.
    __host__ __device__ Value filter(const filter_rows& rows,
                                     int row,
                                     uint32_t position) const
    {
        const int last = d_call.available - rows.groups * filter_rows::group;
        const int first = larger(lesser(place_of(position), last), 0);
        const float4* taps =
            rows.taps + larger(lesser(row, rows.steps), 0) * rows.groups * 2;
        Value sum = dot_group(first, taps);
        GR_CUDA_NO_UNROLL
        for (int group = 1; group < rows.groups; ++group) {
            sum = plus(sum,
                       dot_group(first + group * filter_rows::group, taps + 2 * group));
        }
        return sum;
    }

    __host__ __device__ static const loop_hint* hint(uint32_t, int, int)
    {
        return nullptr;
    }

    //! For the items just beyond those that \p rows take from \p position on.
    __host__ __device__ void ask_ahead(const filter_rows& rows, uint32_t position) const
    {
        constexpr int distance = 16;
        constexpr int sector_items = 4; // of a lone channel. Of many it has only one.
        const bool is_alone = d_call.channels == 1;
        const int place =
            place_of(position) + rows.groups * filter_rows::group + distance;
        if (place >= 0 && place + sector_items < d_call.available) {
            prefetch_near(at(place));
            prefetch_near(at(place + (is_alone ? sector_items : 1)));
            if (!is_alone) {
                prefetch_near(at(place + 2));
                prefetch_near(at(place + 3));
            }
        }
    }

protected:
    const loop_call& d_call;

private:
    __host__ __device__ const Value* at(int place) const
    {
        return static_cast<const Value*>(d_call.in) +
               (place * d_call.channels + d_channel);
    }

    //! All loads come first: a tick is a chain of waits, and these then make only one.
    __host__ __device__ Value dot_group(int place, const float4* taps) const
    {
        const float4 first = read_only(taps);
        const float4 last = read_only(taps + 1);
        Value items[filter_rows::group];
        GR_CUDA_UNROLL
        for (int index = 0; index < filter_rows::group; ++index) {
            items[index] = read_only(at(place + index));
        }
        const auto pair = [&](int index, float tap, float next_tap) {
            return add_product(times(items[index], tap), items[index + 1], next_tap);
        };
        return plus(plus(pair(0, first.x, first.y), pair(2, first.z, first.w)),
                    plus(pair(4, last.x, last.y), pair(6, last.z, last.w)));
    }

    unsigned d_channel;
};

//! The same with the call's hints, for a clock that goes forward from \p now.
template <class Value>
class hinted_input : public clock_input<Value>
{
    using clock_input<Value>::d_call;

public:
    __host__ __device__ hinted_input(const loop_call& call,
                                     unsigned channel,
                                     const clock_time& now)
        : clock_input<Value>(call, channel)
    {
        seek_hint(call.first_hint(this->place_of(now.position) - hint_reach));
    }

    //! The place of the first hint that a clock may still meet.
    __host__ __device__ int next_hint(uint32_t position)
    {
        while (d_hint_place < this->place_of(position) - hint_reach) {
            seek_hint(d_hint + 1);
        }
        return d_hint_place;
    }

    //! The first hint from \p first to \p last items after \p position, or null.
    __host__ __device__ const loop_hint* hint(uint32_t position, int first, int last)
    {
        const int place = this->place_of(position);
        if (d_hint_place > place + last || next_hint(position) > place + last) {
            return nullptr;
        }
        for (unsigned index = d_hint;
             index < d_call.hint_count && d_call.hints[index].place <= place + last;
             ++index) {
            if (d_call.hints[index].place >= place + first) {
                return d_call.hints + index;
            }
        }
        return nullptr;
    }

private:
    //! How far behind its position a loop may look for a hint.
    static constexpr int hint_reach = 4;

    __host__ __device__ void seek_hint(unsigned index)
    {
        d_hint = index;
        d_hint_place = index < d_call.hint_count ? d_call.hints[index].place : INT_MAX;
    }

    unsigned d_hint = 0;
    int d_hint_place = 0;
};

} // namespace gr::cuda::dsp
