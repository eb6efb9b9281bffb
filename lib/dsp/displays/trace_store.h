// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/allocation.h"

#include <vector>

namespace gr::cuda::dsp {

constexpr unsigned most_traces = 10;

enum class trace_kind { line, max_hold, min_hold };

//! Curves in device memory. A value that is not finite stands for none.
struct trace_curves {
    float* values;
    unsigned traces;
    unsigned line_points;
    unsigned hold_points;

    __host__ __device__ unsigned points(trace_kind kind) const
    {
        return kind == trace_kind::line ? line_points : hold_points;
    }

    __host__ __device__ float* of(trace_kind kind, unsigned trace) const
    {
        const auto before = static_cast<unsigned>(kind);
        const unsigned first = before == 0 ? 0 : line_points + (before - 1) * hold_points;
        return values + first * traces + trace * points(kind);
    }

    size_t size() const { return size_t{ traces } * (line_points + 2 * hold_points); }
};

//! A line and its extremes, for each trace of a display. All calls use one stream.
class trace_store
{
public:
    trace_store(unsigned traces,
                unsigned line_points,
                unsigned hold_points,
                cudaStream_t stream);

    //! For the kernels that keep them.
    const trace_curves& newest() const { return d_newest; }

    //! They stay as they are until the next take_snapshot().
    const trace_curves& snapshot() const { return d_snapshot; }
    void take_snapshot();

    void clear_holds();

    //! One curve of \p curves, with NaN where it has no value. It waits for the stream.
    std::vector<float>
    fetch(const trace_curves& curves, trace_kind kind, unsigned trace) const;

private:
    cudaStream_t d_stream;
    trace_curves d_newest;
    trace_curves d_snapshot;
    device_array<float> d_memory;
};

} // namespace gr::cuda::dsp
