// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/displays/trace_store.h"

#include "dsp/common/launch.cuh"
#include "runtime/fetched_value.h"

#include <algorithm>
#include <cmath>

namespace gr::cuda::dsp {
namespace {

struct fill_floats {
    float* values;
    float value;

    __host__ __device__ void operator()(size_t index) const { values[index] = value; }
};

void fill_curves(const trace_curves& curves,
                 trace_kind kind,
                 float value,
                 cudaStream_t stream)
{
    for_each_index(fill_floats{ curves.of(kind, 0), value },
                   curves.traces * curves.points(kind),
                   stream);
}

} // namespace

trace_store::trace_store(unsigned traces,
                         unsigned line_points,
                         unsigned hold_points,
                         cudaStream_t stream)
    : d_stream(stream),
      d_newest{ nullptr, traces, line_points, hold_points },
      d_snapshot(d_newest),
      d_memory(2 * d_newest.size())
{
    d_newest.values = d_memory.data();
    d_snapshot.values = d_memory.data() + d_newest.size();
    fill_curves(d_newest, trace_kind::line, NAN, stream);
    clear_holds();
    take_snapshot();
    event().finish(stream); // in case its owner fails to be made
}

void trace_store::take_snapshot()
{
    active_backend().copy(d_snapshot.values,
                          d_newest.values,
                          d_newest.size() * sizeof(float),
                          cudaMemcpyDeviceToDevice,
                          d_stream);
}

void trace_store::clear_holds()
{
    fill_curves(d_newest, trace_kind::max_hold, -INFINITY, d_stream);
    fill_curves(d_newest, trace_kind::min_hold, INFINITY, d_stream);
}

std::vector<float>
trace_store::fetch(const trace_curves& curves, trace_kind kind, unsigned trace) const
{
    std::vector<float> values =
        fetched_values(curves.of(kind, trace), curves.points(kind), d_stream);
    std::replace_if(
        values.begin(), values.end(), [](float each) { return std::isinf(each); }, NAN);
    return values;
}

} // namespace gr::cuda::dsp
