// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/allocation.h"
#include "runtime/event.h"

#include <cmath>
#include <cstdint>

namespace gr::cuda::dsp {

//! Points, and how many of them lie in the unit circle.
struct circle_tally {
    uint64_t points = 0;
    uint64_t inside = 0;

    double share() const
    {
        return points == 0 ? NAN
                           : static_cast<double>(inside) / static_cast<double>(points);
    }

    //! For points that are uniform in [-1, 1]². NaN while there are none.
    double pi() const { return 4 * share(); }
    double standard_error() const
    {
        return 4 * std::sqrt(share() * (1 - share()) / static_cast<double>(points));
    }
};

//! A circle_tally on its way to the host. Counting may go on while a thread awaits it.
class tally_copy
{
public:
    circle_tally await() const
    {
        d_copied.wait();
        return { d_points, *d_inside.data() };
    }

private:
    friend class circle_counter;

    uint64_t d_points = 0;
    pinned_array<unsigned long long> d_inside{ 1 };
    event d_copied;
};

//! Keeps a circle_tally on the device, in the order of one stream.
class circle_counter
{
public:
    explicit circle_counter(cudaStream_t stream);

    void add(const float2* points, size_t count);

    //! The points queued so far.
    uint64_t points() const { return d_points; }

    void request_tally(tally_copy& into) const;

private:
    using counter = unsigned long long; // atomicAdd's 64-bit type

    cudaStream_t d_stream;
    uint64_t d_points = 0;
    device_array<counter> d_inside{ 1 };
};

} // namespace gr::cuda::dsp
